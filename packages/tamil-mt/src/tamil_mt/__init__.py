"""English-Tamil translation with NLLB and models of its architecture."""

from typing import TYPE_CHECKING

from tamil_mt.results import Translates, Translation
from tamil_mt.settings import Decoding, Language, TranslatorTraining
from tamil_text.lazy import lazy_exports

if TYPE_CHECKING:
    from tamil_mt.supplied import SuppliedTranslations, open_translator
    from tamil_mt.training import train_translator
    from tamil_mt.translator import Translator, translate

__all__ = [
    "Decoding",
    "Language",
    "SuppliedTranslations",
    "Translates",
    "Translation",
    "Translator",
    "TranslatorTraining",
    "open_translator",
    "train_translator",
    "translate",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "SuppliedTranslations": "supplied",
        "Translator": "translator",
        "open_translator": "supplied",
        "train_translator": "training",
        "translate": "translator",
    },
)
