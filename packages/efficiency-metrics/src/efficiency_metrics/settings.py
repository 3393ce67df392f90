"""What is hidden from the models."""

from dataclasses import dataclass
from typing import Literal

from tamil_text.errors import require_positive, require_share


@dataclass(frozen=True, kw_only=True)
class Masking:
    # Whole words are the same for every model. Single tokens reward a tokenizer that shatters words.
    unit: Literal["words", "tokens"] = "words"
    share: float = 0.15
    max_lines: int | None = 1000  # lines run through the model; vocabulary use is counted on all
    seed: int = 0

    def __post_init__(self) -> None:
        require_share(self, "share")
        require_positive(self, "share", "max_lines")
