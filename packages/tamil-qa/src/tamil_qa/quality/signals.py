"""What the quality score is made from."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
import polars as pl

from tamil_qa.flags.checks import flag_sentences
from tamil_qa.quality.anchors import anchor_pairs
from tamil_text import normalize

if TYPE_CHECKING:
    from tamil_mt import Translator

TRANSLATOR_SIGNALS = [
    f"{way}_{name}" for way in ("forward", "backward") for name in ("rank", "surprises", "end", "loss")
]
KIWI_SIGNAL = "kiwi"
_SURPRISE = 0.1  # a token less likely than nine tenths of the anchors' tokens


def text_signals(english: Sequence[str], tamil: Sequence[str]) -> pl.DataFrame:
    en, ta = pl.col("en"), pl.col("ta")
    en_words, ta_words = (side.str.count_matches(r"\S+").clip(1) for side in (en, ta))
    en_length, ta_length = (side.str.len_chars().clip(1) for side in (en, ta))
    texts = {"en": list(map(normalize, english)), "ta": list(map(normalize, tamil))}
    return pl.DataFrame(texts, schema=dict.fromkeys(texts, pl.String)).select(
        english_words=en_words.log(),
        english_word_length=en_length / en_words,
        length_ratio=(ta_length / en_length).log(),
        repeated_words=1 - ta.str.split(" ").list.n_unique() / ta_words,
        has_aside=en.str.contains('["“(;:]'),
        has_latin=ta.str.contains("[A-Za-z]"),
        ends_like_a_verb=ta.str.contains(r"(?:து|ன|ர்|ம்|ள்|ன்|லை)\P{Tamil}*$"),
        flagged=pl.Series([bool(flags) for flags in flag_sentences(english, tamil)], dtype=pl.Boolean),
    )


def translator_signals(
    english: Sequence[str], tamil: Sequence[str], translator: "Translator"
) -> pl.DataFrame:
    """How the translator rates each side given the other, against how it rates the anchors.

    Raw losses differ with a model's size and vocabulary, so none is used as it is.
    """
    anchor_english, anchor_tamil = anchor_pairs()
    ways = [
        (
            translator.log_probabilities(english, tamil, "ta"),
            translator.log_probabilities(anchor_english, anchor_tamil, "ta"),
        ),
        (
            translator.log_probabilities(tamil, english, "en"),
            translator.log_probabilities(anchor_tamil, anchor_english, "en"),
        ),
    ]
    table = np.hstack([_against_anchors(rows, anchors) for rows, anchors in ways])
    return pl.DataFrame(table, schema=TRANSLATOR_SIGNALS, orient="row")


def _against_anchors(rows: list[list[float]], anchors: list[list[float]]) -> np.ndarray:
    usual = np.sort(np.concatenate(anchors))
    usual_loss = -usual.sum() / len(anchors)
    table = np.empty((len(rows), 4))
    for number, row in enumerate(rows):
        ranks = np.searchsorted(usual, row) / len(usual)
        # Counts are in anchor sentences, so that finer tokens do not make more of them.
        surprises = (ranks < _SURPRISE).sum() / (_SURPRISE * len(usual) / len(anchors))
        table[number] = ranks.mean(), np.log1p(surprises), ranks[-1], np.log(1e-3 - sum(row) / usual_loss)
    return table
