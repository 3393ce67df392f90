"""What to clean, and by which rules."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tamil_text import InputError
from tamil_text.errors import require_positive, require_share
from tamil_text.streams import HUB_PREFIX, format_suffix, source_digest

Pair = tuple[str, str]  # English, Tamil

MTDATA_PREFIX = "mtdata:"
SACREBLEU_PREFIX = "sacrebleu:"
REMOTE_PREFIXES = (HUB_PREFIX, MTDATA_PREFIX, SACREBLEU_PREFIX)


@dataclass(frozen=True, kw_only=True)
class Cleaning:
    max_words: int = 150
    # "corpus": Tamil characters per English one are within a factor `max_ratio` of the corpus's median.
    # "paper": there are under 0.7 Tamil words for each English one.
    ratio: Literal["corpus", "paper"] = "corpus"
    max_ratio: float = 1.7
    min_language_match: float = 0.7  # the share of a side's letters that are in its own script
    check_numbers: bool = True  # reject a pair whose sides both hold numbers and share none
    restore: bool = True  # undo a corpus's tokenising and lower-casing

    def __post_init__(self) -> None:
        require_positive(self, "max_words")
        require_share(self, "min_language_match")
        if self.ratio not in ("corpus", "paper"):
            raise InputError(f"ratio must be corpus or paper, got {self.ratio!r}")
        if not self.max_ratio > 1:
            raise InputError(f"max_ratio must be above 1, got {self.max_ratio}")


PAPER_CLEANING = Cleaning(ratio="paper", min_language_match=0.98, check_numbers=False)


@dataclass(frozen=True, kw_only=True)
class ParallelSource:
    name: str = ""  # by default, from `path`
    path: str = ""  # a table, an English file, hub:ID:CONFIG:SPLIT, mtdata:ID or sacrebleu:SET:PAIR
    tamil_path: str = ""  # the Tamil file, where `path` is the English one

    def __post_init__(self) -> None:
        if not self.path:
            raise InputError("a parallel source needs a path")
        if self.tamil_path and str(self.path).startswith(REMOTE_PREFIXES):
            raise InputError(f"{self.path} holds both languages, so it takes no tamil_path")
        object.__setattr__(self, "path", str(self.path))
        object.__setattr__(self, "tamil_path", str(self.tamil_path))
        object.__setattr__(self, "name", self.name or corpus_name(self.path))

    @property
    def identity(self) -> tuple[str, str, str]:
        return self.name, name_or_digest(self.path), name_or_digest(self.tamil_path)

    @classmethod
    def parse(cls, text: str) -> "ParallelSource":
        """As a command line gives it, where two aligned files are `ENGLISH,TAMIL`."""
        if text.count(",") != 1 or Path(text).exists():
            return cls(path=text)
        english, tamil = text.split(",")
        return cls(path=english, tamil_path=tamil)


def putting_first(name: str, sources: Iterable[ParallelSource]) -> list[ParallelSource]:
    """A pair that several corpora hold stays in the first, so this one is cleaned without losing any."""
    return sorted(sources, key=lambda source: source.name != name)


def name_or_digest(source: str) -> str:
    """What a source's text is known by: a download by its name, and a local one by its content."""
    return source if not source or source.startswith(REMOTE_PREFIXES) else source_digest(source)


def corpus_name(source: str) -> str:
    """`pib` for `data/train-pib.tsv.xz`."""
    if source.startswith(REMOTE_PREFIXES):
        return source.partition(":")[2]
    path = Path(source)
    is_compressed = format_suffix(path) != path.suffix.lower()
    return (path.with_suffix("") if is_compressed else path).stem.removeprefix("train-") or source
