"""Tokenizers side by side on the same text."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import regex
from tokenizers import Encoding, Tokenizer

from tamil_text import InputError, normalize
from tamil_text.script import count_tamil
from tamil_text.streams import in_blocks, stream_lines
from tlmr.tokenizer.loading import open_tokenizer

Morphemes = Sequence[str]  # one word, in its parts

_SIGN = regex.compile(r"\p{M}")
_N_EXAMPLES = 4


@dataclass(frozen=True)
class TokenizerReport:
    tokenizer: str
    vocab_size: int
    tokens_a_word: float
    unknown_tokens: int
    round_trips: float  # the share of lines that decode to their normalised text
    letters_split: float  # the share of tokens that start inside a letter, as at a vowel sign
    morpheme_precision: float | None  # of its cuts inside the listed words, the share at a boundary
    morpheme_recall: float  # of the listed boundaries, the share that it cuts at
    examples: list[str]


def compare_tokenizers(
    names: Sequence[str | Path], lines: Iterable[str], morphemes: Sequence[Morphemes] | None = None
) -> list[TokenizerReport]:
    """Without `morphemes`, boundaries are judged on a short, model-written list of inflected words."""
    tokenizers = [open_tokenizer(name) for name in names]
    unknown_ids = [_unknown_id(tokenizer) for tokenizer in tokenizers]
    counts: list[Counter[str]] = [Counter() for _ in names]
    n_lines = n_words = 0
    examples: list[str] = []
    for block in in_blocks(filter(None, map(normalize, lines))):
        n_lines, n_words = n_lines + len(block), n_words + sum(line.count(" ") + 1 for line in block)
        examples = (
            examples or [word for word in " ".join(block).split() if count_tamil(word) >= 9][:_N_EXAMPLES]
        )
        for tokenizer, unknown_id, count in zip(tokenizers, unknown_ids, counts, strict=True):
            for line, encoding in zip(
                block, tokenizer.encode_batch(block, add_special_tokens=False), strict=True
            ):
                count["tokens"] += len(encoding)
                count["unknown"] += sum(number == unknown_id for number in encoding.ids)
                count["round_trips"] += tokenizer.decode(encoding.ids, skip_special_tokens=False) == line
                count["letters_split"] += _letters_split(line, encoding)
    if not n_lines:
        raise InputError("there is no text to compare the tokenizers on")
    morphemes = morphemes or read_morphemes(Path(str(files("tlmr.tokenizer") / "morphemes.txt")))
    return [
        TokenizerReport(
            str(name),
            tokenizer.get_vocab_size(),
            count["tokens"] / n_words,
            count["unknown"],
            count["round_trips"] / n_lines,
            count["letters_split"] / max(1, count["tokens"]),
            *_boundary_agreement(tokenizer, morphemes),
            [
                "·".join(word[a:b] for a, b in pairwise([0, *sorted(_cuts(tokenizer, word)), None]))
                for word in examples
            ],
        )
        for name, tokenizer, count in zip(names, tokenizers, counts, strict=True)
    ]


def read_morphemes(path: Path) -> list[Morphemes]:
    """A word a line with "+" at its boundaries, or MorphScore's table (`full_word`, `pt1`, `rest`)."""
    if path.suffix.lower() == ".txt":
        words = [normalize(line).split("+") for line in stream_lines(path) if "+" in line]
    else:
        try:
            from tamil_text.tables import read_table
        except ImportError:
            raise InputError(
                f"{path}: reading a table needs tamil-text's `tables` extra; or use a .txt"
            ) from None
        table = read_table(path, ["pt1", "rest"])
        words = [
            list(map(normalize, parts)) for parts in zip(table.texts("pt1"), table.texts("rest"), strict=True)
        ]
    if not words:
        raise InputError(f"{path} lists no word with a boundary, such as வீடு+கள்")
    return list(words)


def _unknown_id(tokenizer: Tokenizer) -> int | None:
    model = json.loads(tokenizer.to_str())["model"]
    return tokenizer.token_to_id(model["unk_token"]) if model.get("unk_token") else model.get("unk_id")


def _letters_split(line: str, encoding: Encoding) -> int:
    # Byte tokens of one character share its offsets; a bare word-start mark may share them too.
    return sum(
        bool(_SIGN.match(line, start)) or (start < previous_end and previous != "▁")
        for ((_, previous_end), (start, _)), previous in zip(
            pairwise(encoding.offsets), encoding.tokens, strict=False
        )
    )


def _cuts(tokenizer: Tokenizer, word: str) -> set[int]:
    return {
        start
        for start, _ in tokenizer.encode(word, add_special_tokens=False).offsets
        if 0 < start < len(word)
    }


def _boundary_agreement(tokenizer: Tokenizer, morphemes: Sequence[Morphemes]) -> tuple[float | None, float]:
    n_right = n_cuts = n_boundaries = 0
    for parts in morphemes:
        boundaries = {len("".join(parts[:n])) for n in range(1, len(parts))}
        cuts = _cuts(tokenizer, "".join(parts))
        n_right += len(cuts & boundaries)
        n_cuts += len(cuts)
        n_boundaries += len(boundaries)
    return n_right / n_cuts if n_cuts else None, n_right / n_boundaries
