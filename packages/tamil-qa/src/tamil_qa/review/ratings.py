"""Means of human scores, and how far the raters agree."""

from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from tamil_compute.measurement import Measurement, mean_of
from tamil_qa.review.layout import SCORES, item_name
from tamil_qa.sides import sides_of


def summarize_ratings(reviews: pl.DataFrame, *versions: pl.DataFrame) -> list[Measurement]:
    """A rater's latest score counts. Given tables of rows, only ratings of those translations do."""
    n_all = reviews.height
    if versions:
        reviews = reviews.filter(pl.col("item").is_in({item for rows in versions for item in _items(rows)}))
    note = "no ratings of these translations" if n_all and reviews.is_empty() else "no ratings yet"
    figures = []
    for column in SCORES:
        latest = reviews.drop_nulls(column).unique(["rater", "item"], keep="last", maintain_order=True)
        by_item = latest.group_by("item").agg(column).sort("item")[column].to_list()
        metric, part = (column[:-1], f"sentence {column[-1]}") if column[-1].isdigit() else (column, "")
        # Raters of one item are not independent draws, so the interval is over items.
        means = [float(np.mean(scores)) for scores in by_item]
        figures.append(mean_of(metric, means, part=part, note="" if means else note))
        alpha, shared = krippendorff_alpha(by_item), sum(len(scores) > 1 for scores in by_item)
        why_not = (
            ""
            if alpha is not None
            else "needs differing scores on items that raters share"
            if means
            else note
        )
        figures.append(Measurement(metric=f"{metric}_alpha", part=part, value=alpha, n=shared, note=why_not))
    return figures


def krippendorff_alpha(items: Iterable[Sequence[float]]) -> float | None:
    """For interval data. Each item is the scores that it got; None where agreement is undefined."""
    shared = [np.array(scores, dtype=float) for scores in items if len(scores) > 1]
    if not shared or not np.ptp(everything := np.concatenate(shared)):
        return None
    within = sum(len(scores) * scores.var(ddof=1) for scores in shared) / len(everything)
    return float(1 - within / everything.var(ddof=1))


def _items(rows: pl.DataFrame) -> list[str]:
    texts = rows.select(f"{name}{side}" for side in sides_of(rows) for name in ("sentence", "tamil"))
    return [item_name(row) for row in texts.iter_rows()]
