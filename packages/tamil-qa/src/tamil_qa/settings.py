"""Settings, kept apart from the code that needs torch."""

from dataclasses import dataclass, field
from typing import Literal, get_args

from tamil_compute.schedule import Schedule
from tamil_text import InputError
from tamil_text.errors import require_positive, require_share

LABSE = "sentence-transformers/LaBSE"

Flag = Literal[
    "empty",
    "number_changed",
    "untranslated",
    "wrong_script",
    "broken_letters",
    "loop",
    "dropped_clause",
    "negation_changed",
    "question_lost",
    "collapsed_pair",
]
FLAGS: tuple[Flag, ...] = get_args(Flag)


@dataclass(frozen=True, kw_only=True)
class Thresholds:
    """Which rows stay. With no `drop_flags`, this is the paper's length and repetition filter."""

    max_words: int = 80
    drop_flags: list[Flag] = field(default_factory=lambda: list(FLAGS))
    min_quality: float = 0.0

    def __post_init__(self) -> None:
        require_positive(self, "max_words")
        require_share(self, "min_quality")


@dataclass(frozen=True, kw_only=True)
class Subsets:
    """None scales the paper's 75,000 and 6,000 of 185,900 pairs to the data."""

    automatic: int | None = None
    human: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        require_positive(self, "automatic", "human")


@dataclass(frozen=True, kw_only=True)
class Review:
    raters: list[str] = field(default_factory=lambda: ["rater-1", "rater-2", "rater-3"])
    overlap: float = 0.2  # the share of rows that every rater gets
    seed: int = 0

    def __post_init__(self) -> None:
        require_share(self, "overlap")
        if len({rater.strip().casefold() for rater in self.raters} - {""}) < max(1, len(self.raters)):
            raise InputError(f"raters must be one or more different names, got {self.raters}")


@dataclass(frozen=True, kw_only=True)
class ScorerTraining(Schedule):
    batch_size: int = 64
    learning_rate: float = 2e-3
    warmup_share: float = 0.1
    layers: int = 1
    width: int = 64

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "layers", "width")
        if self.width % 32:
            raise InputError(f"width must be a multiple of 32, got {self.width}")
