"""Choosing what to hide in a line. The line itself seeds the choice, so its neighbours do not matter."""

import random
import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from efficiency_metrics.settings import Masking


@dataclass(frozen=True)
class Gap:
    """A hidden word, or a single hidden token."""

    tokens: list[int]  # positions among the line's tokens
    n_characters: int


def choose_gaps(line: str, offsets: Sequence[tuple[int, int]], masking: Masking) -> list[Gap]:
    generator = random.Random(f"{masking.seed}/{line}")

    def some(n: int) -> list[int]:
        return sorted(generator.sample(range(n), min(n, max(1, int(masking.share * n + generator.random())))))

    if masking.unit == "tokens":
        return [Gap([token], len(line[slice(*offsets[token])].strip())) for token in some(len(offsets))]
    words = list(re.finditer(r"\S+", line))
    ends = [word.end() for word in words]
    tokens_of = defaultdict(list)
    for token, (start, end) in enumerate(offsets):
        # A bare word-start mark ends at the space, which gives it to the word after.
        tokens_of[bisect_left(ends, max(end, start + 1))].append(token)
    return [Gap(tokens_of[word], len(words[word][0])) for word in some(len(words)) if tokens_of[word]]
