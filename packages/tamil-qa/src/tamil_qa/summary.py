"""Per-row checks summed up for each corpus and sentence, with intervals (Table 3 of the paper)."""

from collections.abc import Iterator, Mapping

import polars as pl

from tamil_compute.measurement import Measurement, mean_of
from tamil_qa.settings import FLAGS
from tamil_qa.sides import sides_of

# The stem of each side's column, and the model that it comes from.
_SENTENCE_MEASURES = {
    "self_bleu": "translator",
    "word_ratio": "translator",
    "character_ratio": "translator",
    "similarity": "similarity",
    "back_similarity": "similarity",
    "quality": "similarity",
    "comet_setup1_": "comet",
    "comet_setup2_": "comet",
    "custom_metric_setup1_": "comet",
    "custom_metric_setup2_": "comet",
}
_SETUP_1_NOTE = "a Tamil hypothesis against an English reference; not a measure of quality"

Models = Mapping[str, tuple[str, str]]  # a role's model name and revision


def summarize(rows: pl.DataFrame, models: Models | None = None) -> list[Measurement]:
    """A figure for every check that the table has columns for."""
    return [figure for name, part in by_source(rows) for figure in _figures(part, name, models or {})]


def by_source(rows: pl.DataFrame) -> list[tuple[str, pl.DataFrame]]:
    sources = sorted(set(rows["source"])) if "source" in rows.columns else []
    return [("all", rows), *((source, rows.filter(source=source)) for source in sources)]


def flag_rates(rows: pl.DataFrame) -> list[Measurement]:
    figures = []
    for name, part in by_source(rows):
        figures.append(mean_of("any_flag", part["flags"].list.len() > 0, dataset=name))
        figures += [mean_of(flag, part["flags"].list.contains(flag), dataset=name) for flag in FLAGS]
    return figures


def _figures(rows: pl.DataFrame, dataset: str, models: Models) -> Iterator[Measurement]:
    def labels(role: str) -> dict[str, str]:
        name, revision = models.get(role, ("", ""))
        return {"dataset": dataset, "model": name, "model_revision": revision}

    for stem, role in _SENTENCE_MEASURES.items():
        metric = stem.rstrip("_")
        note = {"note": _SETUP_1_NOTE} if metric.endswith("setup1") else {}
        for side in sides_of(rows):
            if f"{stem}{side}" in rows.columns:
                yield mean_of(metric, rows[f"{stem}{side}"], part=f"sentence {side}", **labels(role), **note)
    if "agrees" in rows.columns:
        # The classifier has seen the English of the training pairs, which flatters it there.
        parts = {"": rows} | ({"test pairs": rows.filter(split="test")} if "split" in rows.columns else {})
        for part, pairs in parts.items():
            yield mean_of("agreement_rate", pairs["agrees"], part=part, **labels("classifier"))
            yield mean_of("flip_rate", pairs["flipped"], part=part, **labels("classifier"))
