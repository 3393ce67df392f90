"""The three grid searches on [CLS] embeddings, beside GridSearchCV."""

from functools import partial
from pathlib import Path
from typing import Any

from job import Job, Outcome, Size, clocked

SHAPES = {"small": (2_000, 128), "large": (53_666, 768)}
SPLITS = ("train", "validation", "test")


def prepare(_data: Path, size: Size, folder: Path) -> int:
    import numpy as np

    random, (n, width) = np.random.default_rng(6), SHAPES[size]
    # As in a fine-tuned encoder, a few directions hold most variance, and the first follows the label.
    mixing = random.normal(size=(width, width)) / np.arange(1, width + 1)[:, None]
    offset = random.normal(size=width)
    # The encoder has learnt its training pairs, so their labels lie further apart.
    for split, rows, gap in zip(SPLITS, (n, n // 5, n // 3), (1.5, 1.0, 1.0), strict=True):
        labels = (random.random(rows) < 0.43).astype(int)
        factors = random.normal(size=(rows, width))
        factors[:, 0] = 2 * np.tanh((factors[:, 0] + gap * (2 * labels - 1)) / 2)
        factors[:, 1:21] += 0.05 * (2 * labels - 1)[:, None]
        vectors = np.tanh((factors @ mixing + offset) / 2).astype(np.float32)
        np.savez(folder / f"{split}.npz", vectors=vectors, labels=labels)
    return n


def _load(folder: Path) -> list[Any]:
    import numpy as np

    from paraphrase_models.ranking import Embedded

    return [Embedded(**np.load(folder / f"{split}.npz")) for split in SPLITS]


def _quality(predicted: dict[str, Any], labels: Any) -> str:
    return "test accuracy: " + ", ".join(
        f"{name} {(said == labels).mean():.1%}" for name, said in predicted.items()
    )


def ours(folder: Path) -> Outcome:
    import numpy as np
    import xgboost  # noqa: F401  (imported off the clock, as the peer's is)

    from paraphrase_models.ranking import search_classifiers

    train, validation, test = _load(folder)
    found, seconds = clocked(lambda: search_classifiers(train, validation, test.vectors))
    predicted = {name: np.array(made.scores) >= 0.5 for name, made in found.items()}
    return Outcome(seconds, _quality(predicted, test.labels))


def grid_search_cv(folder: Path, n_jobs: int | None) -> Outcome:
    import numpy as np
    from joblib.externals.loky import get_reusable_executor
    from sklearn.linear_model import LogisticRegression
    from sklearn.model_selection import GridSearchCV
    from sklearn.pipeline import Pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC
    from xgboost import XGBClassifier

    from paraphrase_models.ranking import linear, trees
    from paraphrase_models.ranking.evaluation import LOGISTIC, SVM, XGBOOST
    from paraphrase_models.ranking.search import fold_rows

    train, validation, test = _load(folder)
    vectors, labels = (np.concatenate(both) for both in zip(train, validation, strict=True))
    folds = [(rows, np.arange(len(train.labels), len(labels))) for rows in fold_rows(train.labels)]
    scaled = [("scaler", StandardScaler())]
    searches = {
        LOGISTIC: ([*scaled, ("model", LogisticRegression())], linear.GRID),
        SVM: ([*scaled, ("model", LinearSVC())], linear.GRID),
        XGBOOST: ([("model", XGBClassifier(**trees.FIXED))], trees.GRID),
    }

    def search(steps: list[Any], grid: list[dict[str, float]]) -> Any:
        candidates = [{f"model__{name}": [value] for name, value in each.items()} for each in grid]
        # Its own refit would learn from the validation pairs too.
        done = GridSearchCV(Pipeline(steps), candidates, cv=folds, n_jobs=n_jobs, refit=False).fit(
            vectors, labels
        )
        return Pipeline(steps).set_params(**done.best_params_).fit(*train).predict(test.vectors)

    predicted, seconds = clocked(lambda: {name: search(*given) for name, given in searches.items()})
    get_reusable_executor().shutdown()  # its idle workers would keep this process for five minutes
    return Outcome(seconds, _quality(predicted, test.labels))


JOB = Job(
    title="Embedding classifiers",
    method=(
        "Logistic regression, a linear SVM and XGBoost: a 3-fold grid search of each, the final fit and the "
        "test predictions. Every contender has the same grids, folds and validation pairs. The vectors are "
        "synthetic, correlated like a fine-tuned encoder's [CLS] embeddings. "
        "The small input is 128 wide, and the large one 768. Imports and reading are off the clock."
    ),
    unit="embedded pairs",
    target=2,
    prepare=prepare,
    ours={"API": ours},
    peers={
        "GridSearchCV, default": partial(grid_search_cv, n_jobs=None),
        "GridSearchCV, n_jobs=2": partial(grid_search_cv, n_jobs=2),
    },
)
