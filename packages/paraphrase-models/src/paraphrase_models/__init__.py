"""Paraphrase corpora in one schema, and encoders fine-tuned on them."""

from typing import TYPE_CHECKING

from paraphrase_models.settings import CorpusSettings, FineTuning
from tamil_text.lazy import lazy_exports

if TYPE_CHECKING:
    from paraphrase_models.classifier import PairClassifier
    from paraphrase_models.corpora import examples, load_corpus
    from paraphrase_models.finetune import fine_tune
    from paraphrase_models.metrics import classification_metrics
    from paraphrase_models.splits import mark_leaks

__all__ = [
    "CorpusSettings",
    "FineTuning",
    "PairClassifier",
    "classification_metrics",
    "examples",
    "fine_tune",
    "load_corpus",
    "mark_leaks",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "PairClassifier": "classifier",
        "classification_metrics": "metrics",
        "examples": "corpora",
        "fine_tune": "finetune",
        "load_corpus": "corpora",
        "mark_leaks": "splits",
    },
)
