"""BERT's masking, with the same number of positions in every sequence so that shapes never change."""

from typing import NamedTuple

import numpy as np

from tlmr.tokenizer.training import SPECIAL_TOKENS

_N_SPECIAL = len(SPECIAL_TOKENS)
_MASK_ID = list(SPECIAL_TOKENS).index("mask_token")


class Masked(NamedTuple):
    inputs: np.ndarray  # [batch, token]
    positions: np.ndarray  # [batch, masked]
    labels: np.ndarray  # [batch, masked]


def mask_tokens(
    ids: np.ndarray, share: float, vocab_size: int, generator: np.random.Generator, always_hide: bool = False
) -> Masked:
    """Of the chosen tokens 80% become [MASK], 10% a random token and 10% stay, unless `always_hide`."""
    n_masked = max(1, round(share * ids.shape[1]))
    positions = np.argsort(generator.random(ids.shape) + (ids < _N_SPECIAL), axis=1)[:, :n_masked]
    labels = np.take_along_axis(ids, positions, axis=1)
    draw = np.zeros(labels.shape) if always_hide else generator.random(labels.shape)
    noise = generator.integers(_N_SPECIAL, vocab_size, labels.shape)
    inputs = ids.copy()
    np.put_along_axis(
        inputs, positions, np.select([draw < 0.8, draw < 0.9], [_MASK_ID, noise], labels), axis=1
    )
    return Masked(inputs, positions, labels)
