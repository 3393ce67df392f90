"""Building the benchmark from real pairs, beside the paper's recipe as a plain script."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING

from inputs import LABSE, convert_labse, convert_translator, run_for_rows, small_translator, write_profile

from job import Job, Outcome, Size, Target, clocked
from tamil_compute.hub import fetch_model
from tamil_text.files import read_json, write_json

if TYPE_CHECKING:
    import polars as pl

PAIRS = {"small": 10, "large": 100}
# In the shares that they have in the paper.
CORPORA = {"qqp.tsv": 0.6, "paws/test.tsv": 0.3, "mrpc/dev.tsv": 0.1}
MAX_WORDS = 80


def prepare(data: Path, size: Size, folder: Path) -> int:
    import polars as pl

    from paraphrase_models.sources import read_pairs

    pairs = pl.concat(
        read_pairs(str(data / "paraphrase" / name)).sample(round(share * PAIRS[size]), seed=0)
        for name, share in CORPORA.items()
    )
    pairs.select("sentence1", "sentence2", "label").write_parquet(folder / "pairs.parquet")
    model = small_translator(data)
    write_json(folder / "model.json", str(model))
    write_profile(folder, model, {"thresholds.drop_flags": [], "subsets.automatic": pairs.height})
    convert_translator(model)
    convert_labse()
    return pairs.height


def _quality(to_tamil: Sequence[float], back: Sequence[float]) -> str:
    return f"{len(to_tamil) // 2} kept; LaBSE {fmean(to_tamil):.3f} to Tamil, {fmean(back):.3f} back"


def _of_rows(rows: "pl.DataFrame") -> str:
    return _quality(*([*rows[f"{name}1"], *rows[f"{name}2"]] for name in ("similarity", "back_similarity")))


def _with_packages(folder: Path) -> str:
    import polars as pl

    from tamil_mt import Translator
    from tamil_qa import Similarity, Thresholds, round_trip
    from tamil_qa.checking import flag_rows, score_rows
    from tamil_qa.filtering import apply_thresholds
    from tamil_qa.quality.scorer import QualityScorer
    from tamil_qa.sides import stacked, with_stacked

    translator, similarity = Translator(read_json(folder / "model.json")), Similarity(LABSE)
    rows = pl.read_parquet(folder / "pairs.parquet")
    tamil = [one.text for one in translator.translate(stacked(rows, "sentence"), "ta")]
    rows = score_rows(
        flag_rows(with_stacked(rows, "tamil", tamil, pl.String)), QualityScorer(similarity, translator)
    )
    rows = apply_thresholds(rows, Thresholds(drop_flags=[])).filter(pl.col("dropped").is_null())
    return _of_rows(
        round_trip.add_round_trip_scores(round_trip.add_back_translations(rows, translator), similarity)
    )


def _with_a_plain_script(folder: Path, by_length: bool) -> str:
    import polars as pl
    import transformers
    from sentence_transformers import SentenceTransformer

    name = read_json(folder / "model.json")
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name, dtype="float32")
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)

    def translate(texts: list[str], source: str, target: str) -> list[str]:
        tokenizer.src_lang, done = source, {}
        ordered = sorted(texts, key=len) if by_length else texts
        for start in range(0, len(ordered), 16):
            batch = ordered[start : start + 16]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            ids = model.generate(
                **inputs, forced_bos_token_id=tokenizer.convert_tokens_to_ids(target), num_beams=4
            )
            done.update(zip(batch, tokenizer.batch_decode(ids, skip_special_tokens=True), strict=True))
        return [done[text] for text in texts]

    def is_sound(text: str) -> bool:
        words = text.split()
        return 0 < len(words) <= MAX_WORDS and not any(
            a == b == c for a, b, c in zip(words, words[1:], words[2:], strict=False)
        )

    english = [text for pair in pl.read_parquet(folder / "pairs.parquet").rows() for text in pair[:2]]
    tamil = translate(english, "eng_Latn", "tam_Taml")
    kept = [row for row in range(len(tamil)) if is_sound(tamil[row]) and is_sound(tamil[row ^ 1])]
    english, tamil = [english[row] for row in kept], [tamil[row] for row in kept]
    back = translate(tamil, "tam_Taml", "eng_Latn")
    labse = SentenceTransformer(str(fetch_model(LABSE).folder))
    originals, *others = (labse.encode(texts) for texts in (english, tamil, back))
    return _quality(*((originals * vectors).sum(1).tolist() for vectors in others))


def api(folder: Path) -> Outcome:
    quality, seconds = clocked(lambda: _with_packages(folder))
    return Outcome(seconds, quality)


def dagster(folder: Path) -> Outcome:
    rows, seconds = run_for_rows(folder, "round_trip_scores")
    return Outcome(seconds, _of_rows(rows))


def plain_script(folder: Path, by_length: bool) -> Outcome:
    quality, seconds = clocked(lambda: _with_a_plain_script(folder, by_length))
    return Outcome(seconds, quality)


JOB = Job(
    title="Build the benchmark",
    method=(
        "QQP, PAWS and MRPC through `en-ta-small` at beam 4, the paper's length and repetition filter, "
        "back-translation of every kept pair, and LaBSE's cosines to the Tamil and to the back-translation. "
        "The script uses `generate` in batches of 16, and sentence-transformers. Ours also computes the "
        "flags and the quality score; repair is off, as in the paper. Dagster is `tamilbench run --select "
        "round_trip_scores`, which is also the command. Every clock includes imports and loading"
    ),
    unit="pairs",
    target=[Target(4), Target(4, of="Dagster")],
    prepare=prepare,
    ours={"API": api, "Dagster": dagster},
    peers={
        "plain script": partial(plain_script, by_length=False),
        "plain script, sorted by length": partial(plain_script, by_length=True),
    },
)
