"""Logistic regression and the linear SVM, by Newton's method, each C starting from the one before.

The objectives are those of scikit-learn's LogisticRegression and LinearSVC, which has no warm start.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit

from paraphrase_models.ranking.search import Candidate, Embedded

GRID: list[Candidate] = [{"C": C} for C in (0.0001, 0.001, 0.01, 0.1, 1.0)]
_MAX_STEPS = 100
_TOLERANCE = 1e-6  # a step's gain, as a share of the objective

OfMargins = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True, kw_only=True)
class LinearModel:
    loss: OfMargins
    slope: OfMargins
    curvature: OfMargins
    intercept_penalty: float

    def fit(self, train: Embedded, grid: Sequence[Candidate], vectors: np.ndarray) -> Iterator[np.ndarray]:
        mean, spread = train.vectors.mean(axis=0, dtype=float), train.vectors.std(axis=0, dtype=float)
        spread[spread == 0] = 1
        signed, asked = _standardise(train.vectors, mean, spread), _standardise(vectors, mean, spread)
        signed *= np.where(train.labels, 1, -1).astype(np.float32)[:, None]
        weights = np.zeros(signed.shape[1])
        for candidate in grid:
            weights = self._minimise(signed, candidate["C"], weights)
            yield expit(_times(asked, weights))

    def _minimise(self, signed: np.ndarray, cost: float, weights: np.ndarray) -> np.ndarray:
        penalty = np.append(np.ones(len(weights) - 1), self.intercept_penalty) / cost
        margins = _times(signed, weights)

        def objective_after(length: float) -> float:
            return self.loss(margins + length * shift).sum() + penalty @ (weights + length * step) ** 2 / 2

        for _ in range(_MAX_STEPS):
            gradient = _times(signed.T, self.slope(margins)) + penalty * weights
            curvature = self.curvature(margins)
            rows = np.flatnonzero(curvature > 1e-4)  # pairs far on the right side hardly bend the objective
            scaled = signed[rows]
            scaled *= np.sqrt(curvature[rows], dtype=np.float32)[:, None]
            hessian = (scaled.T @ scaled).astype(float)
            # The extra keeps the matrix positive despite single precision. It bends the path, not the goal.
            hessian += np.diag(penalty + 1e-6 * (1 + hessian.trace()))
            # Not SciPy's Cholesky: it has a BLAS of its own, whose threads would fight NumPy's for the cores.
            step = -np.linalg.solve(hessian, gradient)
            shift = _times(signed, step)
            before = objective_after(0)
            best = minimize_scalar(objective_after, bounds=(0, 4), options={"xatol": 0.01})
            weights, margins = weights + best.x * step, margins + best.x * shift
            if before - best.fun <= _TOLERANCE * (1 + before):
                break
        return weights


LOGISTIC_REGRESSION = LinearModel(
    loss=lambda margins: np.logaddexp(0, -margins),
    slope=lambda margins: -expit(-margins),
    curvature=lambda margins: expit(margins) * expit(-margins),
    intercept_penalty=0,
)
LINEAR_SVM = LinearModel(
    loss=lambda margins: np.maximum(1 - margins, 0) ** 2,
    slope=lambda margins: -2 * np.maximum(1 - margins, 0),
    curvature=lambda margins: 2.0 * (margins < 1),
    intercept_penalty=1,
)


def _standardise(vectors: np.ndarray, mean: np.ndarray, spread: np.ndarray) -> np.ndarray:
    """With a last column of ones, for the intercept."""
    features = np.ones((len(vectors), len(mean) + 1), np.float32)
    np.subtract(vectors, mean, out=features[:, :-1])
    features[:, :-1] /= spread
    return features


def _times(matrix: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """In single precision: a vector of doubles would have the whole matrix converted."""
    return (matrix @ vector.astype(np.float32)).astype(float)
