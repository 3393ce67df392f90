"""Where every row went: the sizes of the paper's Tables 1 and 2, and repairs and drops by reason."""

import polars as pl

from tamil_compute.measurement import Measurement
from tamil_qa.summary import by_source


def count_rows(rows: pl.DataFrame) -> list[Measurement]:
    """For each source: rows in, kept by split, dropped by reason and, if repair has run, repaired by flag."""
    figures = []
    for name, part in by_source(rows):
        kept = part.filter(pl.col("dropped").is_null())
        counts = {("original", ""): part.height, ("retained", ""): kept.height}
        counts |= {
            ("retained", split): kept.filter(split=split).height for split in ("train", "validation", "test")
        }
        counts |= {("dropped", reason): n for reason, n in _tally(part["dropped"])}
        if "repaired" in part.columns:
            counts["repaired", ""] = int((part["repaired"].list.len() > 0).sum())
            counts |= {("repaired", flag): n for flag, n in _tally(part["repaired"].explode())}
        figures += [
            Measurement(metric=metric, part=which, value=n, dataset=name, n=part.height)
            for (metric, which), n in counts.items()
        ]
    return figures


def _tally(values: pl.Series) -> list[tuple[str, int]]:
    return sorted(values.drop_nulls().value_counts().rows())
