"""The rule checks on human translations: false alarms, planted faults found, and speed.

uv run python benchmarks/flags.py CLEAN_SET MORE_SETS...

False alarms and speed are for the first set. Faults are planted in the unflagged rows of all of them,
by edits that know nothing of the checks' patterns.
"""

import random
import re
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path

import typer

from tamil_qa import flag_sentences
from tamil_qa.flags.checks import is_collapsed
from tamil_text import normalize
from tamil_text.tables import PARALLEL_COLUMNS, read_table
from timing import show, timed

Pair = tuple[str, str]
Planter = Callable[[str, str, random.Random], Pair | None]


def change_number(en: str, ta: str, chance: random.Random) -> Pair | None:
    shared = [n for n in re.findall(r"\d+", ta) if n in re.findall(r"\d+", en)]
    if not shared:
        return None
    number = chance.choice(shared)
    return en, re.sub(
        rf"(?<!\d){number}(?!\d)", chance.choice(["", str(int(number) + chance.randint(1, 9))]), ta, count=1
    )


def leave_english(en: str, ta: str, chance: random.Random) -> Pair | None:
    english, tamil = en.split(), ta.split()
    n = chance.randint(3, max(3, len(english)))
    start, place = chance.randint(0, max(0, len(english) - n)), chance.randrange(len(tamil))
    return en, " ".join(tamil[:place] + english[start : start + n] + tamil[place + n :])


def change_script(en: str, ta: str, chance: random.Random) -> Pair | None:
    word = chance.choice(re.findall("[\u0b85-\u0bcd]+", ta) or [""])
    block = chance.choice([0x0900, 0x0C00, 0x0C80, 0x0D00])  # Devanagari, Telugu, Kannada, Malayalam
    return (
        (en, ta.replace(word, "".join(chr(ord(sign) - 0x0B80 + block) for sign in word), 1)) if word else None
    )


def break_letter(en: str, ta: str, chance: random.Random) -> Pair | None:
    signs = [match.start() for match in re.finditer("[\u0bbe-\u0bcd]", ta)]
    if not signs:
        return None
    at = chance.choice(signs)
    lost_consonant, doubled, spaced = ta[: at - 1] + ta[at:], ta[: at + 1] + ta[at:], f"{ta[:at]} {ta[at:]}"
    swapped = ta[: at - 1] + ta[at] + ta[at - 1] + ta[at + 1 :]
    return en, chance.choice([lost_consonant, doubled, spaced, swapped])


def loop(en: str, ta: str, chance: random.Random) -> Pair | None:
    words = ta.split()
    start, size = chance.randrange(len(words)), chance.randint(1, 4)
    return en, " ".join(
        words[:start] + words[start : start + size] * chance.randint(3, 8) + words[start + size :]
    )


def drop_words(least: float, most: float) -> Planter:
    def plant(en: str, ta: str, chance: random.Random) -> Pair | None:
        words = ta.split()
        n = round(chance.uniform(least, most) * len(words))
        start = chance.choice([0, len(words) - n])
        return (en, " ".join(words[:start] + words[start + n :])) if len(words) >= 8 else None

    return plant


def lose_negation(en: str, ta: str, chance: random.Random) -> Pair | None:
    """The English gains a "not" that the Tamil lacks."""
    negated = re.sub(r"\b(is|was|are|were|will|has|have) (?!not)", r"\1 not ", en, count=1)
    return (negated, ta) if negated != en and not re.search(r"(?i)\b(not|no|never)\b|n.t\b", en) else None


def add_negation(en: str, ta: str, chance: random.Random) -> Pair | None:
    """The English loses the "not" that the Tamil has, and is left with no negation."""
    plain, n = re.subn(r" not\b| never\b|(?<=[sde])n['’]t\b", "", en)
    return (plain, ta) if n == 1 and not re.search(r"(?i)not only|\b(no|without)\b", en) else None


def make_statement(en: str, ta: str, chance: random.Random) -> Pair | None:
    """The question mark goes; or it stays, and only the asking -ஆ goes."""
    if not (en.endswith("?") and ta.endswith("?")):
        return None
    return en, re.sub(r"ா ?\?$", "ு?", ta) if re.search(r"ா ?\?$", ta) and chance.random() < 0.5 else ta[
        :-1
    ] + "."


PLANTERS: list[tuple[str, str, Planter]] = [
    ("number_changed", "a number changed or removed", change_number),
    ("untranslated", "three or more words left in English", leave_english),
    ("wrong_script", "a word in another Indic script", change_script),
    ("broken_letters", "a sign stranded, doubled or swapped", break_letter),
    ("loop", "1 to 4 words said 3 to 8 times", loop),
    ("dropped_clause", "a third to a half of the words gone", drop_words(1 / 3, 1 / 2)),
    ("dropped_clause", "a fifth to a third of the words gone", drop_words(1 / 5, 1 / 3)),
    ("negation_changed", "negation lost", lose_negation),
    ("negation_changed", "negation added", add_negation),
    ("question_lost", "a question made a statement", make_statement),
]


def main(sets: list[Path]) -> None:
    tables = [read_table(path, PARALLEL_COLUMNS) for path in sets]
    english, tamil = tables[0].texts("en"), tables[0].texts("ta")
    flags, seconds = timed(lambda: flag_sentences(english * 50, tamil * 50))
    share = sum(map(bool, flags)) / len(flags)
    show(sets[0].name, [{"rows": len(english), "flagged": share, "rows/s": len(flags) / seconds}])

    pairs = [
        (normalize(en), normalize(ta))
        for t in tables
        for en, ta in zip(t.texts("en"), t.texts("ta"), strict=True)
    ]
    clean = [
        pair
        for pair, found in zip(pairs, flag_sentences(*zip(*pairs, strict=True)), strict=True)
        if not found
    ]
    rows = []
    for flag, fault, plant in PLANTERS:
        chance = random.Random(fault)
        planted = [pair for en, ta in clean if (pair := plant(en, ta, chance))]
        found = [flag in row for row in flag_sentences(*zip(*planted, strict=True))]
        rows.append(
            {"flag": flag, "planted fault": fault, "rows": len(found), "found": sum(found) / len(found)}
        )
    found = [is_collapsed((a, b), (ta, ta.rstrip(".") + " ."), 0) for (a, ta), (b, _) in pairwise(clean)]
    rows.append(
        {
            "flag": "collapsed_pair",
            "planted fault": "one Tamil for two sentences",
            "rows": len(found),
            "found": sum(found) / len(found),
        }
    )
    show("Planted faults", rows)


if __name__ == "__main__":
    typer.run(main)
