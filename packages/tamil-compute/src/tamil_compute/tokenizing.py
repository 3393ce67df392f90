"""A model's tokenizer for inference. Only its first use imports transformers, to save a plain copy."""

from collections.abc import Sequence
from functools import lru_cache, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

import tokenizers

from tamil_compute.cache import build_once, cache_folder
from tamil_compute.hub import ModelFiles
from tamil_text.files import read_json, write_json

_BACKEND, _FACTS = "tokenizer.json", "facts.json"


class PlainTokenizer:
    """It gives the ids that `load_tokenizer`'s does, and several threads may use it at once."""

    def __init__(self, files: ModelFiles) -> None:
        identity = files.revision, version("transformers"), tokenizers.__version__
        folder = build_once(cache_folder() / "tokenizers", identity, partial(_save, files))
        facts = read_json(folder / _FACTS)
        self.end_id: int = facts["end_id"]
        self.unknown_id: int = facts["unknown_id"]
        self.pad_id: int = facts["pad_id"]
        self.special_ids = frozenset(facts["special_ids"])
        self.max_tokens: int = facts["max_tokens"]
        self._is_in_python = not (folder / _BACKEND).exists()  # as M2M100's own is
        self._backend = _load(files) if self._is_in_python else _read(folder / _BACKEND)

    def vocabulary(self) -> dict[str, int]:
        return self._backend.get_vocab()

    def ids(self, texts: Sequence[str]) -> list[list[int]]:
        """Of the text alone."""
        if self._is_in_python:
            return self._backend(list(texts), add_special_tokens=False, verbose=False)["input_ids"]
        return [one.ids for one in self._backend.encode_batch_fast(texts, add_special_tokens=False)]

    def inputs(self, texts: Sequence[str], max_tokens: int) -> list[list[int]]:
        """With the model's special tokens, and cut so that there are `max_tokens` at most."""
        if self._is_in_python:
            return self._backend(list(texts), truncation=True, max_length=max_tokens)["input_ids"]
        room = max_tokens - self._backend.num_special_tokens_to_add(is_pair=False)
        encoded = self._backend.encode_batch_fast(texts, add_special_tokens=False)
        for one in encoded:
            one.truncate(room)
        return [self._backend.post_process(one).ids for one in encoded]


@lru_cache(maxsize=2)  # LaBSE's takes a second, and a run's steps open it again and again
def _read(path: Path) -> Any:
    backend = tokenizers.Tokenizer.from_file(str(path))
    backend.encode_special_tokens = True
    return backend


def _load(files: ModelFiles) -> Any:
    from tamil_compute.loading import load_tokenizer

    return load_tokenizer(files)


def _save(files: ModelFiles, folder: Path) -> None:
    tokenizer = _load(files)
    facts = {
        "end_id": tokenizer.eos_token_id,
        "unknown_id": tokenizer.unk_token_id,
        "pad_id": tokenizer.pad_token_id,
        "special_ids": tokenizer.all_special_ids,
        "max_tokens": tokenizer.model_max_length,
    }
    write_json(folder / _FACTS, facts)
    if backend := getattr(tokenizer, "backend_tokenizer", None):
        backend.no_padding()
        backend.no_truncation()
        backend.save(str(folder / _BACKEND), pretty=False)
