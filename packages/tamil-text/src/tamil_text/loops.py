"""A decoder's repetition loops, as against Tamil's deliberate doubling (மெல்ல மெல்ல)."""

import re
from collections import Counter

_PUNCTUATION = ".,;:!?\"'()"
_LONGEST_PLAIN_WORD = 20
_STUTTER = re.compile(r"([^\d]{2,12}?)\1{3}")
_MAX_PHRASE_WORDS = 12


def has_loop(text: str, source: str = "") -> bool:
    """Whether `text` repeats itself where `source`, which it translates, does not."""
    return _repeats(text) and not _repeats(source)


def _repeats(text: str) -> bool:
    words = [word.strip(_PUNCTUATION) or word for word in text.lower().split()]
    if any(map(_STUTTER.search, [word for word in words if len(word) > _LONGEST_PLAIN_WORD])):
        return True
    if len(words) - len(set(words)) < 2:
        return False
    for period in range(1, min(_MAX_PHRASE_WORDS, len(words) // 2) + 1):
        # One or two words must come three times running; a longer phrase only twice.
        needed = 2 * period if period < 3 else period
        run = 0
        for earlier, word in zip(words, words[period:], strict=False):
            run = run + 1 if earlier == word and not word.isdigit() else 0
            if run >= needed:
                return True
    # A loop with small variations: most of the text is three-word phrases said three times or more.
    trigrams = Counter(zip(words, words[1:], words[2:], strict=False))
    return 2 * sum(count for count in trigrams.values() if count > 2) > len(words)
