"""Where every row went: the sizes of the paper's Tables 1 and 2, and repairs and drops by reason."""

import polars as pl

from tamil_compute.measurement import Measurement
from tamil_qa.summary import by_source
from tamil_text import comparison_key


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
        counts |= _easy_pairs(kept)
        if "repaired" in part.columns:
            counts["repaired", ""] = int((part["repaired"].list.len() > 0).sum())
            counts |= {("repaired", flag): n for flag, n in _tally(part["repaired"].explode())}
        figures += [
            Measurement(metric=metric, part=which, value=n, dataset=name, n=part.height)
            for (metric, which), n in counts.items()
        ]
    return figures


def _easy_pairs(kept: pl.DataFrame) -> dict[tuple[str, str], int]:
    """Pairs that stay but flatter a model: two equal sentences, or a test sentence that training also has."""
    name = "tamil" if "tamil1" in kept.columns else "sentence"
    keys = [
        ({comparison_key(a), comparison_key(b)}, split)
        for a, b, split in kept.select(f"{name}1", f"{name}2", "split").rows()
    ]
    learned = {key for pair, split in keys if split == "train" for key in pair}
    return {
        ("identical_sentences", ""): sum(len(pair) == 1 for pair, _ in keys),
        ("shares_a_training_sentence", "test"): sum(
            split == "test" and not learned.isdisjoint(pair) for pair, split in keys
        ),
    }


def _tally(values: pl.Series) -> list[tuple[str, int]]:
    return sorted(values.drop_nulls().value_counts().rows())
