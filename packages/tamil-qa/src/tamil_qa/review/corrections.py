"""Raters' corrections, applied by the English sentence so that they outlive any translation run."""

import polars as pl

from tamil_qa.checking import NAMES
from tamil_qa.sides import stacked, with_stacked
from tamil_text import normalize


def standing_corrections(reviews: pl.DataFrame) -> pl.DataFrame:
    """One row an English sentence. Its first corrector may revise it; others go to `disputed_by`."""
    offered = pl.concat(
        reviews.select("rater", "file", "imported_at", english=f"sentence{side}", tamil=f"corrected{side}")
        for side in (1, 2)
    )
    offered = offered.drop_nulls("tamil").sort("imported_at", maintain_order=True)
    is_first_rater = pl.col("rater") == pl.col("rater").first()
    standing = pl.col("tamil").filter(is_first_rater).last()
    return offered.group_by("english", maintain_order=True).agg(
        pl.col("tamil", "rater", "file", "imported_at").filter(is_first_rater).last(),
        disputed_by=pl.col("rater").filter(~is_first_rater & (pl.col("tamil") != standing)).unique().sort(),
    )


def apply_corrections(rows: pl.DataFrame, corrections: pl.DataFrame) -> pl.DataFrame:
    """Put corrections in `tamil1` and `tamil2`; `machine1` keeps what was there, `corrected_by1` says who."""
    known = {row["english"]: row for row in corrections.iter_rows(named=True)}
    found = [known.get(normalize(english)) for english in stacked(rows, "sentence")]
    machine = stacked(rows, "tamil")
    rows = with_stacked(rows, "machine", machine, pl.String)
    rows = with_stacked(rows, "corrected_by", [one and one["rater"] for one in found], pl.String)
    if "problems1" in rows.columns:
        problems: list[list[str]] = [
            [] if one else old for one, old in zip(found, stacked(rows, "problems"), strict=True)
        ]
        rows = with_stacked(rows, "problems", problems, NAMES)
    return with_stacked(
        rows,
        "tamil",
        [one["tamil"] if one else old for one, old in zip(found, machine, strict=True)],
        pl.String,
    )
