"""Cutting splits that share no sentence, and finding pairs that leak between them."""

import random
from collections.abc import Mapping, Sequence

import polars as pl

from paraphrase_models.settings import SPLITS, Split
from tamil_text import comparison_key


def cut_splits(pairs: Sequence[tuple[str, str]], sizes: Mapping[Split, int], seed: int) -> list[Split | None]:
    """A split for each pair, or None once all are full. Pairs linked by a sentence stay together.

    A question that recurs across splits gives its label away, most of all in QQP. Only where nearly all
    pairs are linked, so that no held-out split could be half filled, are single pairs dealt out instead.
    """
    linked = _linked_groups(pairs)
    # Small groups are tried first: a large one makes a held-out split a test of one topic.
    for groups, largest_share in [(linked, 0.05), (linked, 1.0), ([[row] for row in range(len(pairs))], 1.0)]:
        random.Random(seed).shuffle(groups)
        assigned = _deal(groups, sizes, largest_share)
        if all(2 * assigned.count(s) >= min(sizes.get(s, 0), len(pairs) // 10) for s in SPLITS[1:]):
            break
    return assigned


def _deal(groups: list[list[int]], sizes: Mapping[Split, int], largest_share: float) -> list[Split | None]:
    room = {split: sizes.get(split, 0) for split in SPLITS}
    largest = {split: max(8, largest_share * size) for split, size in room.items()}
    assigned: list[Split | None] = [None] * sum(map(len, groups))
    for group in groups:
        split = next((s for s in SPLITS[:0:-1] if len(group) <= min(room[s], largest[s])), SPLITS[0])
        for row in group[: room[split]]:
            assigned[row] = split
            room[split] -= 1
    return assigned


def _linked_groups(pairs: Sequence[tuple[str, str]]) -> list[list[int]]:
    parent: dict[str, str] = {}

    def root(key: str) -> str:
        while parent.setdefault(key, key) != key:
            parent[key] = parent[parent[key]]
            key = parent[key]
        return key

    keys = [(comparison_key(first), comparison_key(second)) for first, second in pairs]
    for first, second in keys:
        parent[root(first)] = root(second)
    groups: dict[str, list[int]] = {}
    for row, (first, _) in enumerate(keys):
        groups.setdefault(root(first), []).append(row)
    return list(groups.values())


def find_leaks(
    pairs: pl.DataFrame, columns: tuple[str, str] = ("sentence1", "sentence2")
) -> list[str | None]:
    """For each row, why it cannot stay: it repeats, in either order, a pair of a later split."""
    keys = [frozenset(map(comparison_key, pair)) for pair in pairs.select(columns).iter_rows()]
    splits = pairs["split"].to_list()
    held_out = {
        name: {key for key, split in zip(keys, splits, strict=True) if split == name} for name in SPLITS[1:]
    }

    def reason(key: frozenset[str], split: str) -> str | None:
        if split != "test" and key in held_out["test"]:
            return "repeats_test_pair"
        return "repeats_validation_pair" if split == "train" and key in held_out["validation"] else None

    return [reason(key, split) for key, split in zip(keys, splits, strict=True)]


def mark_leaks(pairs: pl.DataFrame, columns: tuple[str, str] = ("sentence1", "sentence2")) -> pl.DataFrame:
    """Give `dropped` a reason in each row, not yet dropped, that repeats a held-out pair."""
    leaks = pl.Series(find_leaks(pairs, columns), dtype=pl.String)
    return pairs.with_columns(dropped=pl.coalesce("dropped", leaks))
