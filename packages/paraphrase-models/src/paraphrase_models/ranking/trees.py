"""XGBoost, with one quantised matrix for a whole grid, and each forest grown on from the one before."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
import xgboost

from paraphrase_models.ranking.search import Candidate, Embedded

GRID: list[Candidate] = [
    {"max_depth": depth, "n_estimators": trees} for depth in (2, 4, 6) for trees in (25, 50, 100)
]
MAX_BIN = 64
FIXED = {"objective": "binary:logistic", "learning_rate": 0.1, "max_bin": MAX_BIN, "base_score": 0.5}


def fit(train: Embedded, grid: Sequence[Candidate], vectors: np.ndarray) -> Iterator[np.ndarray]:
    # On macOS, XGBoost and torch load different copies of OpenMP, whose threads can crash the process.
    threads = 1 if train.is_small or sys.platform == "darwin" else 0  # 0: all
    matrix = xgboost.QuantileDMatrix(*train, max_bin=MAX_BIN, nthread=threads)
    for depth, candidates in groupby(grid, key=lambda candidate: candidate["max_depth"]):
        forest = xgboost.Booster(FIXED | {"max_depth": depth, "nthread": threads}, [matrix])
        for candidate in candidates:
            for tree in range(forest.num_boosted_rounds(), int(candidate["n_estimators"])):
                forest.update(matrix, tree)
            yield forest.inplace_predict(vectors)
