"""The flags of a sentence and of a pair."""

from collections.abc import Sequence

import polars as pl

from tamil_qa.flags import patterns
from tamil_qa.flags.numbers import number_changed
from tamil_text import comparison_key, has_broken_letters, has_loop, normalize

# Human translations have about 1.19 Tamil characters for an English one, and seldom under 0.84.
_USUAL_RATIO, _LOWEST_RATIO = 1.19, 0.84
_SHORTEST_CLAUSE = 25  # characters; short sentences vary too much for a ratio alone

_EN, _TA = pl.col("en"), pl.col("ta")


def flag_sentences(english: Sequence[str], tamil: Sequence[str]) -> list[list[str]]:
    """For each translation, the names of the checks that it fails."""
    english, tamil = list(map(normalize, english)), list(map(normalize, tamil))
    frame = pl.DataFrame({"en": english, "ta": tamil}, schema={"en": pl.String, "ta": pl.String})
    checks = frame.select(
        number_changed=pl.Series(map(number_changed, english, tamil), dtype=pl.Boolean),
        untranslated=_untranslated(),
        wrong_script=_wrong_script(),
        broken_letters=pl.Series(map(has_broken_letters, tamil), dtype=pl.Boolean),
        loop=pl.Series(map(has_loop, tamil, english), dtype=pl.Boolean),
        dropped_clause=_dropped_clause(),
        negation_changed=_negation_changed(),
        question_lost=_question_lost(),
    )
    flags: list[list[str]] = [[] for _ in english]
    for check in checks:
        for row in check.arg_true():
            flags[row].append(check.name)
    for row in frame.select(pl.arg_where((_TA == "") & (_EN != ""))).to_series():
        flags[row] = ["empty"]
    return flags


def is_collapsed(english: tuple[str, str], tamil: tuple[str, str], label: int | None) -> bool:
    """Whether translation erased the difference that makes a pair no paraphrase."""
    return label == 0 and _same(*tamil) and not _same(*english)


def _same(first: str, second: str) -> bool:
    return comparison_key(first) == comparison_key(second)


def _untranslated() -> pl.Expr:
    copied_whole = ~_TA.str.contains(r"\p{Tamil}") & _EN.str.contains(patterns.ORDINARY_ENGLISH_WORD)
    return copied_whole | _TA.str.replace_all(patterns.ASIDE, "|").str.contains(patterns.ENGLISH_RUN)


def _wrong_script() -> pl.Expr:
    in_source, in_target = (side.str.extract_all(patterns.OTHER_SCRIPT) for side in (_EN, _TA))
    return in_target.list.set_difference(in_source).list.len() > 0


def _dropped_clause() -> pl.Expr:
    english, tamil = _EN.str.len_chars(), _TA.str.len_chars()
    return (tamil < _LOWEST_RATIO * english) & (_USUAL_RATIO * english - tamil > _SHORTEST_CLAUSE)


def _negation_changed() -> pl.Expr:
    in_english = _EN.str.replace_all(patterns.ENGLISH_IDIOM_WITH_NOT, "").str.contains(
        patterns.ENGLISH_NEGATION
    )
    tamil = _TA.str.replace_all(patterns.TAMIL_FALSE_NEGATION, " ")
    lost = in_english & ~tamil.str.contains(patterns.TAMIL_TRACE_OF_NEGATION)
    added = tamil.str.contains(patterns.TAMIL_NEGATION) & ~_EN.str.contains(
        patterns.ENGLISH_TRACE_OF_NEGATION
    )
    return lost | added


def _question_lost() -> pl.Expr:
    still_asks = _TA.str.contains("?", literal=True) & _TA.str.contains(patterns.TAMIL_QUESTION_WORD)
    return _EN.str.contains(r"\? ?$") & ~still_asks
