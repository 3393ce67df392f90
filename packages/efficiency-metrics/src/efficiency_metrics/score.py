"""The efficiency score: equations 1 to 3 of the paper, and a form of it on fixed bounds."""

import numpy as np
from numpy.typing import ArrayLike

# Top-5 accuracy, script purity, vocabulary efficiency, perplexity.
WEIGHTS = np.array([0.40, 0.25, 0.20, 0.15])


def utilities(top5: ArrayLike, purity: ArrayLike, vocabulary: ArrayLike, perplexity: ArrayLike) -> np.ndarray:
    """[model, ..., measure], each from 0 to 1 if the shares are. A perplexity of 1, the least, gives 1."""
    return np.stack(np.broadcast_arrays(top5, purity, vocabulary, np.log(2) / np.log1p(perplexity)), axis=-1)


def min_max(values: np.ndarray) -> np.ndarray:
    """Over the models. Where they all tie, or there is only one, each is the best and gets 1."""
    spread = np.ptp(values, axis=0)
    return np.divide(values - values.min(axis=0), spread, out=np.ones_like(values), where=spread > 0)


def efficiency_scores(
    *, top5: ArrayLike, purity: ArrayLike, vocabulary: ArrayLike, perplexity: ArrayLike
) -> list[float]:
    """The paper's score for each model. It is relative: it moves when another model joins."""
    return (min_max(utilities(top5, purity, vocabulary, perplexity)) @ WEIGHTS).tolist()


def ranks_under_other_weights(scaled: np.ndarray, n_draws: int = 10_000) -> np.ndarray:
    """[model, draw]: ranks from 1 under weights drawn evenly from all that sum to 1. Ties share a rank."""
    scores = scaled @ np.random.default_rng(0).dirichlet(np.ones(len(WEIGHTS)), n_draws).T
    return 1 + (scores[None] > scores[:, None] + 1e-12).sum(axis=1)
