"""Cutting a text into the single sentences that NLLB can take, and putting it together again."""

import re
from collections.abc import Iterator, Mapping

from tamil_mt.results import Translation
from tamil_text import normalize, plain_punctuation, split_sentences

# NLLB was trained on sentences; far past this length it skips clauses.
MAX_PIECE_CHARACTERS = 480

Layout = list[list[str]]  # the pieces of each line


def cut_text(text: str) -> Layout:
    lines = (plain_punctuation(normalize(line)) for line in text.splitlines())
    return [[part for sentence in split_sentences(line) for part in _shorten(sentence)] for line in lines]


def needs_translation(piece: str) -> bool:
    """Numbers and signs alone are copied: a model would invent words for them."""
    return any(map(str.isalpha, piece))


def join_text(layout: Layout, translated: Mapping[str, Translation]) -> Translation:
    lines = [[translated.get(piece, Translation(piece)) for piece in line] for line in layout]
    problems = {problem for line in lines for piece in line for problem in piece.problems}
    return Translation("\n".join(" ".join(p.text for p in line) for line in lines), tuple(sorted(problems)))


def _shorten(sentence: str) -> Iterator[str]:
    start = 0
    while len(sentence) - start > MAX_PIECE_CHARACTERS:
        window = sentence[start : start + MAX_PIECE_CHARACTERS]
        # At the last clause boundary past the first third, else at the last space, else anywhere.
        head = re.match(rf".{{{MAX_PIECE_CHARACTERS // 3},}}[;:,] |.+ |.+", window)
        assert head
        yield head[0].strip()
        start += head.end()
    yield sentence[start:].strip()
