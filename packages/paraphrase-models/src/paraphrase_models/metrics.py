"""Accuracy, F1 and AUC (Table 6 of the paper)."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from sklearn.metrics import f1_score, roc_auc_score

from tamil_compute.measurement import Measurement, mean_of


def classification_metrics(
    labels: Sequence[int], probabilities: Sequence[float], sources: Sequence[str] | None = None
) -> list[Measurement]:
    """Figures from 0 to 1 for all rows and, if there are several sources, for each. `f1` is weighted."""
    truth, scores = np.array(labels), np.array(probabilities)
    found = _measure(truth, scores)
    names = sorted(set(sources or ()))
    for name in names if len(names) > 1 else ():
        rows = np.array(sources) == name
        found += [replace(figure, dataset=name) for figure in _measure(truth[rows], scores[rows])]
    return found


def _measure(truth: np.ndarray, scores: np.ndarray) -> list[Measurement]:
    predicted, n = (scores >= 0.5).astype(int), len(truth)
    found = [mean_of("accuracy", (predicted == truth).tolist())]
    for metric, average in [("f1", "weighted"), ("f1_macro", "macro"), ("f1_positive", "binary")]:
        value = f1_score(truth, predicted, average=average, zero_division=0)
        found.append(Measurement(metric=metric, value=float(value), n=n))
    if len(set(truth)) < 2:
        return [*found, Measurement(metric="auc", value=None, n=n, note="AUC needs pairs of both labels")]
    return [*found, Measurement(metric="auc", value=float(roc_auc_score(truth, scores)), n=n)]
