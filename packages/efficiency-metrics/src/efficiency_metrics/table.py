"""From models' counts to Table 5, with intervals from resampling lines."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from efficiency_metrics.measuring import ModelCounts, measure_model
from efficiency_metrics.score import WEIGHTS, min_max, ranks_under_other_weights, utilities
from efficiency_metrics.settings import Masking
from tamil_compute.hub import fetch_models
from tamil_compute.measurement import Measurement

_N_RESAMPLES = 1000
_RATIOS = {
    "top5_accuracy": ("in_top5", "tokens"),
    "perplexity": ("nats", "tokens"),
    "script_purity": ("written_tamil", "written"),
    "bits_a_character": ("bits", "characters"),
    "whole_word_accuracy": ("gaps_right", "gaps"),
}


def score_models(
    models: Sequence[str | Path], lines: Sequence[str], masking: Masking | None = None
) -> list[Measurement]:
    """Measure masked LMs, by hub id or folder, on the same Tamil lines."""
    masking = masking or Masking()
    return efficiency_table([measure_model(files, lines, masking) for files in fetch_models(models)], masking)


def efficiency_table(models: Sequence[ModelCounts], masking: Masking) -> list[Measurement]:
    figures = [
        Measurement(
            metric="efficiency_score",
            value=None,
            model=counts.model,
            model_revision=counts.revision,
            note=f"not measurable: {counts.not_measurable}",
        )
        for counts in models
        if counts.not_measurable
    ]
    measured = [counts for counts in models if not counts.not_measurable]
    if not measured:
        return figures
    # Each array holds the value on the real lines, then one a resample. All models get the same resamples.
    series = [_resampled(counts) for counts in measured]
    fixed = np.stack(
        [
            utilities(
                one["top5_accuracy"],
                one["script_purity"],
                counts.totals["vocabulary_efficiency"],
                one["perplexity"],
            )
            for one, counts in zip(series, measured, strict=True)
        ]
    )
    ranks = ranks_under_other_weights(min_max(fixed[:, 0]))
    for counts, one, bounded, scaled, rank in zip(
        measured, series, fixed, min_max(fixed), ranks, strict=True
    ):
        one |= {"efficiency_score": scaled @ WEIGHTS, "fixed_score": bounded @ WEIGHTS}
        if masking.unit == "tokens":
            del one["whole_word_accuracy"]
        own = [_with_interval(metric, values) for metric, values in one.items()]
        exact = counts.totals | {"first_under_other_weights": (rank == 1).mean()}
        exact |= {"best_rank": rank.min(), "worst_rank": rank.max()}
        own += [Measurement(metric=metric, value=float(value)) for metric, value in exact.items()]
        figures += [
            replace(f, model=counts.model, model_revision=counts.revision, n=len(counts.lines)) for f in own
        ]
    return figures


def _resampled(counts: ModelCounts) -> dict[str, np.ndarray]:
    names = sorted({name for pair in _RATIOS.values() for name in pair})
    table = np.array([[line.get(name, 0) for name in names] for line in counts.lines], dtype=float)
    generator = np.random.default_rng(0)
    resamples = (table[generator.integers(len(table), size=len(table))] for _ in range(_N_RESAMPLES))
    sums = dict(zip(names, np.array([table.sum(0), *(rows.sum(0) for rows in resamples)]).T, strict=True))
    series = {metric: sums[above] / sums[below].clip(min=1) for metric, (above, below) in _RATIOS.items()}
    return series | {"perplexity": np.exp(series["perplexity"])}


def _with_interval(metric: str, values: np.ndarray) -> Measurement:
    low, high = np.percentile(values[1:], [2.5, 97.5])
    return Measurement(metric=metric, value=float(values[0]), low=float(low), high=float(high))
