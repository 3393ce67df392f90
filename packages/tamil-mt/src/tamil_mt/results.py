"""A translation, and what can be seen to be wrong with it without a reference."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tamil_mt.settings import Language
from tamil_text import has_loop

# Tamil and English run to about the same number of characters.
_SHORTEST_RATIO = 0.4
_SHORTEST_JUDGED = 30


@dataclass(frozen=True)
class Translation:
    text: str
    problems: tuple[str, ...] = ()  # of: empty, loop, cut, too_short, lost_characters, not_supplied


class Translates(Protocol):
    def translate(self, texts: Sequence[str], to: Language) -> list[Translation]: ...


def visible_problems(source: str, text: str) -> list[str]:
    if not text.strip():
        return ["empty"]
    if has_loop(text, source):
        return ["loop"]
    too_short = len(source) >= _SHORTEST_JUDGED and len(text) < _SHORTEST_RATIO * len(source)
    return ["too_short"] if too_short else []
