"""A ridge regression from signals to the rank of a human rating."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import polars as pl

from tamil_text import InputError
from tamil_text.files import read_json, write_json

FORMAT_VERSION = 1
MIN_RATINGS = 50
_PENALTY = 30.0


@dataclass(frozen=True)
class QualityModel:
    """`weights` gives each signal's weight, and the lowest and highest value that was seen in fitting."""

    weights: dict[str, tuple[float, float, float]]
    intercept: float
    similarity_model: str
    n_ratings: int

    @classmethod
    def fit(cls, signals: pl.DataFrame, ratings: Sequence[float], similarity_model: str) -> "QualityModel":
        if len(ratings) < MIN_RATINGS or len(set(ratings)) < 2:
            raise InputError(f"fitting needs at least {MIN_RATINGS} ratings that differ, got {len(ratings)}")
        table = signals.cast(pl.Float64).to_numpy()
        ranks = (pl.Series(ratings, dtype=pl.Float64).rank().to_numpy() - 0.5) / len(ratings)
        mean, spread = table.mean(0), table.std(0) + 1e-9
        scaled = (table - mean) / spread
        penalised = scaled.T @ scaled + _PENALTY * np.eye(len(mean))
        weights = np.linalg.solve(penalised, scaled.T @ (ranks - 0.5)) / spread
        rows = zip(weights.tolist(), table.min(0).tolist(), table.max(0).tolist(), strict=True)
        return cls(
            dict(zip(signals.columns, rows, strict=True)),
            float(-weights @ mean),
            similarity_model,
            len(ratings),
        )

    def predict(self, signals: pl.DataFrame) -> list[float]:
        """From 0 to 1: roughly the share of the rated translations that people would put lower."""
        weights, lowest, highest = np.array(list(self.weights.values())).T
        table = signals.select(self.weights.keys()).cast(pl.Float64).to_numpy().clip(lowest, highest)
        return (0.5 + 0.5 * np.tanh(2 * (table @ weights + self.intercept))).tolist()

    def save(self, path: Path) -> None:
        write_json(path, {"format_version": FORMAT_VERSION} | asdict(self))

    @classmethod
    def load(cls, path: Path | str) -> "QualityModel":
        try:
            saved = read_json(Path(path))
            if saved.pop("format_version") == FORMAT_VERSION:
                return cls(**saved)
        except (ValueError, KeyError, TypeError):
            pass
        raise InputError(f"{path} is not a file of weights from this version of `tamil-qa fit`")
