"""Find, explain, repair and review bad English-Tamil translations."""

from typing import TYPE_CHECKING

from tamil_qa.settings import FLAGS, Review, ScorerTraining, Subsets, Thresholds
from tamil_text.lazy import lazy_exports

if TYPE_CHECKING:
    from tamil_qa.comet import Comet
    from tamil_qa.flags.checks import flag_sentences
    from tamil_qa.quality.model import QualityModel
    from tamil_qa.quality.scorer import QualityScorer
    from tamil_qa.repairing import repair
    from tamil_qa.similarity.scorer import Similarity
    from tamil_qa.similarity.training import train_scorer

__all__ = [
    "FLAGS",
    "Comet",
    "QualityModel",
    "QualityScorer",
    "Review",
    "ScorerTraining",
    "Similarity",
    "Subsets",
    "Thresholds",
    "flag_sentences",
    "repair",
    "train_scorer",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "Comet": "comet",
        "QualityModel": "quality.model",
        "QualityScorer": "quality.scorer",
        "Similarity": "similarity.scorer",
        "flag_sentences": "flags.checks",
        "repair": "repairing",
        "train_scorer": "similarity.training",
    },
)
