"""Translating flagged sentences again, and keeping the best candidate."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import polars as pl

from tamil_qa.checking import NAMES, flag_rows
from tamil_qa.flags.checks import flag_sentences
from tamil_qa.sides import sides_of, stacked, with_stacked
from tamil_text import comparison_key

if TYPE_CHECKING:
    from tamil_mt import Translation, Translator
    from tamil_qa.similarity.scorer import Similarity

_CLAUSE_END = re.compile(r"(?<=[,;:]) |(?<= -) | (?=(?:but|because|which|while|although)\b)")
_SHORTEST_CLAUSE = 25  # characters


@dataclass(frozen=True)
class Repair:
    text: str
    fixed: tuple[str, ...]  # the flags that are gone; none if the first translation stands


def repair(
    english: Sequence[str],
    tamil: Sequence[str],
    translator: "Translator",
    similarity: "Similarity",
    *,
    n_candidates: int = 8,
    must_differ_from: Sequence[str | None] | None = None,
    problems: Sequence[Sequence[str]] | None = None,
) -> list[Repair]:
    """A flagged translation gives way to a candidate that has fewer of its flags, and no new one.

    Among those, the one closest in meaning to the English wins. `must_differ_from` names, for a sentence
    whose pair collapsed, the Tamil that it must not equal. The translator's `problems` count as flags.
    """
    rivals = must_differ_from or [None] * len(english)

    def flags_of(rows: Sequence[int], texts: Sequence[str]) -> list[set[str]]:
        found = flag_sentences([english[row] for row in rows], texts)
        return [
            {
                *flags,
                *["collapsed_pair"] * (rival is not None and comparison_key(text) == comparison_key(rival)),
            }
            for flags, text, rival in zip(found, texts, (rivals[row] for row in rows), strict=True)
        ]

    before = flags_of(range(len(english)), tamil)
    for flags, seen in zip(before, problems or (), strict=False):
        flags.update(seen)
    flagged = [row for row, flags in enumerate(before) if flags]
    offers = [
        (row, candidate.text)
        for row, candidates in zip(
            flagged, _candidates([english[r] for r in flagged], translator, n_candidates), strict=True
        )
        for candidate in candidates
        if not candidate.problems
    ]
    after = flags_of([row for row, _ in offers], [text for _, text in offers])
    better = [
        (row, text, flags) for (row, text), flags in zip(offers, after, strict=True) if flags < before[row]
    ]
    cosines = similarity.cosines([english[row] for row, *_ in better], [text for _, text, _ in better])
    repairs = [Repair(text, ()) for text in tamil]
    # Worst first, so that each row ends with its best.
    for (row, text, flags), _ in sorted(
        zip(better, cosines, strict=True), key=lambda o: (-len(o[0][2]), o[1])
    ):
        repairs[row] = Repair(text, tuple(sorted(before[row] - flags)))
    return repairs


def repair_rows(
    rows: pl.DataFrame, translator: "Translator", similarity: "Similarity", n_candidates: int = 8
) -> pl.DataFrame:
    """Replace flagged Tamil where possible. `repaired` lists the flags that a row lost."""
    rows = flag_rows(rows)
    english, tamil = stacked(rows, "sentence"), stacked(rows, "tamil")
    collapsed = rows["flags"].list.contains("collapsed_pair")
    # Only the second sentence of a collapsed pair moves, or both might move to the same place.
    rivals = [None] * (len(english) - rows.height)
    rivals += [text if hit else None for text, hit in zip(rows["tamil1"], collapsed, strict=True)]
    seen = stacked(rows, "problems") if "problems1" in rows.columns else None
    repairs = repair(
        english,
        tamil,
        translator,
        similarity,
        n_candidates=n_candidates,
        must_differ_from=rivals,
        problems=seen,
    )
    rows = with_stacked(rows, "tamil", [one.text for one in repairs], pl.String)
    if seen:
        left = [old * (not one.fixed) for one, old in zip(repairs, seen, strict=True)]
        rows = with_stacked(rows, "problems", left, NAMES)
    rows = with_stacked(rows, "fixed", [list(one.fixed) for one in repairs], NAMES)
    fixed = [f"fixed{side}" for side in sides_of(rows)]
    return flag_rows(
        rows.with_columns(repaired=pl.concat_list(fixed).list.unique(maintain_order=True)).drop(fixed)
    )


def _candidates(english: list[str], translator: "Translator", n: int) -> list[list["Translation"]]:
    """A wide beam's outputs, and a translation clause by clause, which cannot skip one."""
    from tamil_mt import Translation

    by_clause = translator.translate(["\n".join(_clauses(text)) for text in english], "ta")
    joined = [Translation(re.sub(r"\.?\n", " ", one.text), one.problems) for one in by_clause]
    return [
        [*beam, extra] for beam, extra in zip(translator.candidates(english, "ta", n), joined, strict=True)
    ]


def _clauses(text: str) -> list[str]:
    clauses = [""]
    for part in _CLAUSE_END.split(text):
        if len(clauses[-1]) >= _SHORTEST_CLAUSE and len(part) >= _SHORTEST_CLAUSE:
            clauses.append(part)
        else:
            clauses[-1] = f"{clauses[-1]} {part}".strip()
    return clauses
