"""Settings, kept apart from the code that needs torch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from tamil_compute.schedule import Schedule
from tamil_text import InputError
from tamil_text.errors import require_positive, require_share
from tamil_text.files import read_json

Language = Literal["ta", "en"]
DEFAULT_MODEL = "facebook/nllb-200-distilled-600M"


def require_architecture(name: str, folder: Path) -> None:
    kind = read_json(folder / "config.json").get("model_type")
    if kind != "m2m_100":
        raise InputError(
            f"cannot use model {name}: it is a {kind!r} model, not of NLLB's architecture. "
            "Translations made elsewhere can be supplied as a file"
        )


def source_of(to: Language) -> Language:
    if to not in ("ta", "en"):
        raise InputError(f"the target language must be 'ta' or 'en', got {to!r}")
    return "en" if to == "ta" else "ta"


@dataclass(frozen=True, kw_only=True)
class Decoding:
    beams: int = 4
    device: str = "auto"
    batch_tokens: int | None = None  # source tokens; None suits the device
    restrict_vocabulary: bool = True
    cuda_graphs: bool = False  # off until capture has run on a real GPU

    def __post_init__(self) -> None:
        require_positive(self, "beams", "batch_tokens")


@dataclass(frozen=True, kw_only=True)
class TranslatorTraining(Schedule):
    epochs: int = 10
    batch_size: int = 128
    learning_rate: float = 7e-4
    warmup_share: float = 0.1
    vocab_size: int = 12_000
    layers: int = 5
    width: int = 512
    heads: int = 8
    feed_forward: int = 2048
    dropout: float = 0.1
    label_smoothing: float = 0.1

    def __post_init__(self) -> None:
        super().__post_init__()
        require_positive(self, "vocab_size", "layers", "width", "heads", "feed_forward")
        require_share(self, "dropout", "label_smoothing")
        if self.width % self.heads:
            raise InputError(f"width {self.width} does not divide into {self.heads} heads")
