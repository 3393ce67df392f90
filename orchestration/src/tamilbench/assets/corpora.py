"""The English corpora, and the parallel text of models that are trained here."""

import dagster as dg
import polars as pl

import paraphrase_models
from tamil_text import InputError
from tamil_text.streams import source_digest
from tamil_text.tables import PARALLEL_COLUMNS, read_table
from tamilbench.artifacts import Artifact, NotRun
from tamilbench.profiles.settings import CorpusSlot, Profile
from tamilbench.steps import Step, step


def _corpus(slot: CorpusSlot, description: str) -> dg.AssetsDefinition:
    def settings(profile: Profile) -> paraphrase_models.CorpusSettings:
        return profile.corpora.get(slot, paraphrase_models.CorpusSettings(name=slot))

    def load(run: Step) -> None:
        run.write_rows(paraphrase_models.load_corpus(settings(run.profile)))

    def uses(profile: Profile) -> object:
        return settings(profile), [source_digest(source) for source in settings(profile).sources]

    load.__doc__ = description
    return step("inputs", ["paraphrase-models"], uses, name=f"{slot}_corpus")(load)


qqp_corpus = _corpus("qqp", "Quora Question Pairs; in `quick`, model-written questions.")
paws_corpus = _corpus("paws", "PAWS; in `quick`, model-written pairs with swapped roles.")
mrpc_corpus = _corpus("mrpc", "The Microsoft Research Paraphrase Corpus; in `quick`, model-written news.")
own_corpus = _corpus("own", "Your own pairs, from `--pairs` or `corpora.own`.")


@step("inputs", ["paraphrase-models"])
def english_pairs(
    run: Step, qqp_corpus: Artifact, paws_corpus: Artifact, mrpc_corpus: Artifact, own_corpus: Artifact
) -> None:
    """All corpora in one table. A pair that repeats a held-out one is marked as dropped."""
    pairs = pl.concat(corpus.rows() for corpus in (qqp_corpus, paws_corpus, mrpc_corpus, own_corpus))
    if pairs.is_empty():
        raise InputError("the profile gives no pairs; set `corpora`, or pass --pairs")
    run.write_rows(paraphrase_models.mark_leaks(pairs))


@step("inputs", [], lambda profile: [source_digest(path) for path in profile.parallel_text])
def parallel_text(run: Step) -> None:
    """English-Tamil sentences for a translator or scorer that is trained here."""
    if not run.profile.parallel_text:
        raise NotRun("`parallel_text` is not set")
    tables = [read_table(path, PARALLEL_COLUMNS) for path in run.profile.parallel_text]
    run.write_rows(
        pl.concat(pl.DataFrame({side: table.texts(side) for side in ("en", "ta")}) for table in tables)
    )
