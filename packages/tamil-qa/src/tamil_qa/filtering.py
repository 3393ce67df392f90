"""Which rows stay, with a reason for each that does not. Nothing here runs a model."""

import polars as pl

from tamil_qa.settings import Thresholds
from tamil_qa.sides import sides_of


def apply_thresholds(rows: pl.DataFrame, thresholds: Thresholds) -> pl.DataFrame:
    """Fill `dropped` with the first reason that applies, in rows that have been flagged and scored."""
    sides = sides_of(rows)
    flags = pl.col("flags")
    reasons = {
        "empty": flags.list.contains("empty"),
        "loop": flags.list.contains("loop"),
        "too_long": pl.any_horizontal(
            pl.col(f"tamil{side}").str.count_matches(r"\S+") > thresholds.max_words for side in sides
        ),
    }
    if "problems1" in rows.columns:  # what only the translator can know
        for problem in ("empty", "loop", "cut", "too_short", "lost_characters"):
            reasons[problem] = reasons.get(problem, pl.lit(False)) | pl.any_horizontal(
                pl.col(f"problems{side}").list.contains(problem) for side in sides
            )
    # A rater's version outranks the rules, so only a machine-made side can get its row dropped.
    by_machine = {
        side: pl.col(f"corrected_by{side}").is_null()
        if f"corrected_by{side}" in rows.columns
        else pl.lit(True)
        for side in sides
    }
    for flag in thresholds.drop_flags:
        on_a_side = pl.any_horizontal(
            by_machine[side] & pl.col(f"flags{side}").list.contains(flag) for side in sides
        )
        reasons.setdefault(flag, flags.list.contains(flag) if flag == "collapsed_pair" else on_a_side)
    reasons["low_quality"] = pl.any_horizontal(
        by_machine[side] & (pl.col(f"quality{side}") < thresholds.min_quality) for side in sides
    )
    earlier = [pl.col("dropped")] if "dropped" in rows.columns else []
    return rows.with_columns(
        dropped=pl.coalesce(*earlier, *(pl.when(hit).then(pl.lit(why)) for why, hit in reasons.items()))
    )
