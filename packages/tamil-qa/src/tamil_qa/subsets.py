"""The seeded subsets for automatic and human evaluation (section 4.4 of the paper)."""

import polars as pl

from tamil_qa.settings import Subsets
from tamil_text.files import fingerprint

_PAPER_PAIRS, _PAPER_AUTOMATIC, _PAPER_HUMAN = 185_900, 75_000, 6_000
_PAPER_SHARES = {"qqp": 40_000 / 75_000, "paws": 32_500 / 75_000, "mrpc": 2_500 / 75_000}
_SMALLEST = 50


def choose_subsets(rows: pl.DataFrame, settings: Subsets) -> pl.DataFrame:
    """Add `in_automatic` and, within it, `in_human`.

    A row's chance depends on its own name alone, so dropping other rows hardly changes the choice.
    """
    names = rows.select("source", "split", "id").iter_rows()
    rows = rows.with_columns(
        draw=pl.Series([fingerprint(settings.seed, name) for name in names], dtype=pl.String)
    )
    available = dict(rows["source"].value_counts().rows())
    for column, wanted, paper_size in [
        ("in_automatic", settings.automatic, _PAPER_AUTOMATIC),
        ("in_human", settings.human, _PAPER_HUMAN),
    ]:
        size = wanted or min(paper_size, max(_SMALLEST, round(rows.height * paper_size / _PAPER_PAIRS)))
        available = _quotas(available, size)
        quota = pl.col("source").replace_strict(available, return_dtype=pl.Int64)
        rows = rows.with_columns((pl.col("draw").rank("ordinal").over("source") <= quota).alias(column))
    return rows.drop("draw")


def _quotas(available: dict[str, int], size: int) -> dict[str, int]:
    """The paper's corpora share their part in its proportions; any other gets its own share of the rows."""
    papers = [source for source in available if source in _PAPER_SHARES]
    weights: dict[str, float] = dict(available)
    for source in papers:
        weights[source] = (
            _PAPER_SHARES[source]
            / sum(map(_PAPER_SHARES.__getitem__, papers))
            * sum(available[s] for s in papers)
        )
    quotas = dict.fromkeys(sorted(available), 0)
    for _ in range(min(size, sum(available.values()))):
        with_rows_left = (source for source in quotas if quotas[source] < available[source])
        quotas[min(with_rows_left, key=lambda source: (quotas[source] + 0.5) / weights[source])] += 1
    return quotas
