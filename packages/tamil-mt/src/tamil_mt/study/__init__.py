"""The WMT20 paper's experiments."""

from typing import TYPE_CHECKING

from tamil_mt.study.settings import PAPER_EXPERIMENTS, Experiment, StudySettings
from tamil_text.lazy import lazy_exports

if TYPE_CHECKING:
    from tamil_mt.study.data import StudyData
    from tamil_mt.study.steps import Study, translate_tests

__all__ = ["PAPER_EXPERIMENTS", "Experiment", "Study", "StudyData", "StudySettings", "translate_tests"]
__getattr__ = lazy_exports(__name__, {"Study": "steps", "StudyData": "data", "translate_tests": "steps"})
