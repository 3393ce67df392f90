"""Masked-LM measures on Tamil text, and the efficiency score that ranks models by them."""

from typing import TYPE_CHECKING

from efficiency_metrics.settings import Masking
from tamil_text.lazy import lazy_exports

if TYPE_CHECKING:
    from efficiency_metrics.measuring import ModelCounts, measure_model
    from efficiency_metrics.score import efficiency_scores
    from efficiency_metrics.table import efficiency_table, score_models

__all__ = ["Masking", "ModelCounts", "efficiency_scores", "efficiency_table", "measure_model", "score_models"]
__getattr__ = lazy_exports(
    __name__,
    {
        "ModelCounts": "measuring",
        "efficiency_scores": "score",
        "efficiency_table": "table",
        "measure_model": "measuring",
        "score_models": "table",
    },
)
