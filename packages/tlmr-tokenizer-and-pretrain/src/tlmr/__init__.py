"""TLMR: a cleaned Tamil corpus, a BPE tokenizer, and (with the `pretrain` extra) the encoder."""

from typing import TYPE_CHECKING

from tamil_text.lazy import lazy_exports
from tlmr.settings import Source, TokenizerSettings

if TYPE_CHECKING:
    from tlmr.corpus.cleaning import clean_corpus
    from tlmr.pretraining.run import pretrain
    from tlmr.pretraining.settings import Pretraining
    from tlmr.pretraining.shards import write_shards
    from tlmr.tokenizer.comparison import compare_tokenizers
    from tlmr.tokenizer.training import train_tokenizer

__all__ = [
    "Pretraining",
    "Source",
    "TokenizerSettings",
    "clean_corpus",
    "compare_tokenizers",
    "pretrain",
    "train_tokenizer",
    "write_shards",
]
__getattr__ = lazy_exports(
    __name__,
    {
        "Pretraining": "pretraining.settings",
        "clean_corpus": "corpus.cleaning",
        "compare_tokenizers": "tokenizer.comparison",
        "pretrain": "pretraining.run",
        "train_tokenizer": "tokenizer.training",
        "write_shards": "pretraining.shards",
    },
)
