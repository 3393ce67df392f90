"""Settings of the corpus and the tokenizer."""

from dataclasses import dataclass
from typing import Literal

from tamil_text import InputError
from tamil_text.errors import require_positive, require_share

MIN_VOCAB_SIZE = 600  # bytes, special tokens and the Tamil and ASCII letters take most of these


@dataclass(frozen=True, kw_only=True)
class Source:
    path: str  # a file, a folder, or hub:ID:CONFIG:SPLIT
    language: Literal["ta", "en", "both"] = "both"
    max_words: int | None = None

    def __post_init__(self) -> None:
        require_positive(self, "max_words")


@dataclass(frozen=True, kw_only=True)
class TokenizerSettings:
    vocab_size: int = 32_000
    max_english_share: float = 0.04  # of the weight that decides which tokens are learned

    def __post_init__(self) -> None:
        require_share(self, "max_english_share")
        if self.vocab_size < MIN_VOCAB_SIZE:
            raise InputError(f"vocab_size must be at least {MIN_VOCAB_SIZE}, got {self.vocab_size}")
