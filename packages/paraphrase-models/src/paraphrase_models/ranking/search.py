"""A 3-fold grid search that is scored on pairs which the encoder was never trained on."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from paraphrase_models.metrics import is_right
from paraphrase_models.ranking.evaluation import Predictions
from tamil_compute.progress import progress

FOLDS = 3
Candidate = dict[str, float]


class Embedded(NamedTuple):
    vectors: np.ndarray  # [pair, width]
    labels: np.ndarray

    @property
    def is_small(self) -> bool:
        """Then threads that share one fit mostly wait for each other, and each fold gets its own."""
        return self.vectors.size < 500_000


# Fits every candidate to the pairs, sharing what work it can, and yields each one's scores for the vectors.
Fitter = Callable[[Embedded, Sequence[Candidate], np.ndarray], Iterator[np.ndarray]]


def fold_rows(labels: np.ndarray) -> list[np.ndarray]:
    """The rows that each fold learns from: all but a third of each label's."""
    shuffled = np.random.default_rng(0).permutation(len(labels))
    by_label = shuffled[np.argsort(labels[shuffled], kind="stable")]
    return [np.sort(np.delete(by_label, slice(fold, None, FOLDS))) for fold in range(FOLDS)]


def grid_search(
    name: str, fit: Fitter, grid: Sequence[Candidate], train: Embedded, validation: Embedded, test: np.ndarray
) -> Predictions:
    """Of equally accurate candidates the first wins, so a grid starts with its simplest."""

    def count_right(rows: np.ndarray) -> list[int]:
        fold, counts = Embedded(train.vectors[rows], train.labels[rows]), []
        # Not on the third left out: the encoder has learnt those labels, which would reward overfitting.
        for scores in fit(fold, grid, validation.vectors):
            counts.append(is_right(validation.labels, scores).sum())
            bar.update()
        return counts

    with (
        progress(f"searching {name}", total=FOLDS * len(grid) + 1, unit=" fits") as bar,
        ThreadPoolExecutor(FOLDS) as pool,
    ):
        each = pool.map if train.is_small else map
        best = grid[int(np.sum([*each(count_right, fold_rows(train.labels))], axis=0).argmax())]
        return Predictions(scores=next(fit(train, [best], test)).tolist(), chosen=best)
