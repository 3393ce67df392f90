"""Fine-tuning and testing one encoder, as a piece of work with its own fingerprint."""

from dataclasses import replace
from pathlib import Path

import polars as pl

import paraphrase_models
from paraphrase_models.settings import SPLITS
from tamil_compute.hub import ModelFiles
from tamil_text.files import fingerprint, write_json
from tamilbench.artifacts import FIGURES, MODEL, ROWS, Artifact, Facts, NotRun
from tamilbench.steps import Step

FINE_TUNED = "fine_tuned"


def fine_tune_and_test(
    run: Step,
    encoder: ModelFiles,
    pairs: pl.DataFrame,
    columns: tuple[str, str],
    settings: paraphrase_models.FineTuning,
) -> Artifact:
    """The model, its probability for each test pair, and its figures."""
    train, validation, test = (pairs.filter(split=split) for split in SPLITS)
    if train["label"].n_unique() < 2 or validation.is_empty() or test.is_empty():
        raise NotRun("too few pairs are left for training, validation and test")
    examples = [part.select(*columns, "label").rows() for part in (train, validation, test)]

    def build(output: Path) -> Facts:
        history = paraphrase_models.fine_tune(encoder, examples[0], examples[1], output / MODEL, settings)
        probabilities = paraphrase_models.PairClassifier(output / MODEL).probabilities(
            test.select(columns).rows()
        )
        test.select("source", "id", "label", probability=pl.Series(probabilities)).write_parquet(
            output / ROWS
        )
        figures = paraphrase_models.classification_metrics(
            list(test["label"]), probabilities, list(test["source"])
        )
        write_json(
            output / FIGURES,
            [replace(f, model=encoder.name, model_revision=encoder.revision) for f in figures],
        )
        return {"history": history}

    data = fingerprint(examples, test.select("source", "id").rows())
    return run.part(FINE_TUNED, (encoder.name, encoder.revision, settings, data), build)
