"""From sentences to what a translator learns from, back-translations included."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tamil_mt.settings import Language
from tamil_mt.training.packing import Example
from tamil_text import InputError
from tamil_text.duplicates import line_keys
from tamil_text.normalization import plain_text

Pair = tuple[str, str]  # English, Tamil
Encode = Callable[[Sequence[str], Language], list[list[int]]]  # to language, text, end

MIN_PAIRS = 20


@dataclass(frozen=True, kw_only=True)
class Synthetic:
    """Tamil without a human translation. It only ever teaches translation into Tamil."""

    tagged: Sequence[Pair] = ()  # TaggedBT: back-translations, each led by a tag
    copied: Sequence[str] = ()  # StupidBT: the Tamil is its own source, in tokens marked as such

    def without(self, held_out: Sequence[Pair]) -> "Synthetic":
        is_free = _shares_no_sentence_with(held_out)
        return Synthetic(
            tagged=[*filter(is_free, self.tagged)], copied=[one for one in self.copied if is_free([one])]
        )


def _shares_no_sentence_with(pairs: Sequence[Pair]) -> Callable[[Sequence[str]], bool]:
    known = {key for pair in pairs for text in pair for key in line_keys(plain_text(text))}
    return lambda texts: all(known.isdisjoint(line_keys(plain_text(text))) for text in texts)


def hold_out(pairs: Sequence[Pair], validation: Sequence[Pair], seed: int) -> tuple[list[Pair], list[Pair]]:
    """Distinct pairs to learn, and the pairs to validate on: those given, or a few cut from the rest."""
    rows, held_out = (
        [
            row
            for row in dict.fromkeys((plain_text(english), plain_text(tamil)) for english, tamil in part)
            if all(row)
        ]
        for part in (pairs, validation)
    )
    if len(rows) < MIN_PAIRS:
        raise InputError(f"training a translator needs at least {MIN_PAIRS} distinct pairs, got {len(rows)}")
    held_out = held_out or random.Random(seed).sample(rows, min(1000, len(rows) // MIN_PAIRS))
    rows = [*filter(_shares_no_sentence_with(held_out), rows)]
    if not rows:
        raise InputError("every training pair repeats a validation sentence")
    return rows, held_out


def encode_pairs(pairs: Sequence[Pair], encode: Encode, targets: Sequence[Language]) -> list[Example]:
    english, tamil = encode([row[0] for row in pairs], "en"), encode([row[1] for row in pairs], "ta")
    ways = {"ta": zip(english, tamil, strict=True), "en": zip(tamil, english, strict=True)}
    return [example for target in targets for example in ways[target]]


def encode_synthetic(synthetic: Synthetic, encode: Encode, vocab_size: int) -> tuple[list[Example], int]:
    """The examples, and how many ids past the vocabulary they use. The first of those is the tag."""
    examples: list[Example] = []
    if synthetic.tagged:
        pairs = [(plain_text(english), plain_text(tamil)) for english, tamil in synthetic.tagged]
        for (language, *rest), target in encode_pairs([row for row in pairs if all(row)], encode, ["ta"]):
            examples.append(([language, vocab_size, *rest], target))
    if synthetic.copied:
        ((english, *_),) = encode(["a"], "en")
        for target in encode([*filter(None, map(plain_text, synthetic.copied))], "ta"):
            examples.append(
                ([english, *(vocab_size + 1 + number for number in target[1:-1]), target[-1]], target)
            )
    return examples, vocab_size + 1 if synthetic.copied else int(bool(synthetic.tagged))
