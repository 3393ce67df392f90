"""A fine-tuned model at work."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import torch
import transformers

from paraphrase_models.encoding import EncodedPairs, Pair
from tamil_compute.cache import compute_once
from tamil_compute.device import fast_dtype, mixed_precision, pick_device
from tamil_compute.hub import ModelFiles, fetch_model
from tamil_compute.loading import load_model, load_tokenizer
from tamil_text import InputError, normalize


class PairClassifier:
    def __init__(self, model: str | Path | ModelFiles, device: str = "auto") -> None:
        self.files = fetch_model(model)
        self._device = pick_device(device)

    def probabilities(self, pairs: Sequence[Pair]) -> list[float]:
        """The probability, for each pair, that it is a paraphrase."""
        keys = [f"{normalize(first)}\t{normalize(second)}" for first, second in pairs]
        identity = (self.files.revision, str(fast_dtype(self._device)))
        return [float(saved) for saved in compute_once("classifying", identity, keys, self._classify)]

    def _classify(self, keys: list[str]) -> Iterator[dict[str, bytes]]:
        model, tokenizer = self._loaded
        pairs = [(first, second) for first, second in (key.split("\t") for key in keys)]
        encoded = EncodedPairs(pairs, model, tokenizer, tokenizer.model_max_length)
        for rows in encoded.inference_batches():
            with torch.inference_mode(), mixed_precision(self._device):
                found = encoded.logits(rows).softmax(-1)[:, 1].tolist()
            yield {keys[row]: str(probability).encode() for row, probability in zip(rows, found, strict=True)}

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        model, missing = load_model(transformers.AutoModelForSequenceClassification, self.files)
        if missing or model.config.num_labels != 2:
            raise InputError(
                f"{self.files.name} has no trained two-way head; run `paraphrase-models train` on it"
            )
        return model.to(self._device), load_tokenizer(self.files)
