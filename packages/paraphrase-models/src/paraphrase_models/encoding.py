"""Sentence pairs as an encoder's input."""

from collections.abc import Sequence
from typing import Any

import torch

from tamil_compute.batching import pad, token_batches
from tamil_compute.loading import max_input_tokens, padded_inputs
from tamil_text import normalize

Pair = tuple[str, str]


class EncodedPairs:
    """Pairs tokenised once, and padded a batch at a time."""

    def __init__(self, pairs: Sequence[Pair], model: Any, tokenizer: Any, max_tokens: int) -> None:
        encoded = tokenizer(
            [normalize(first) for first, _ in pairs],
            [normalize(second) for _, second in pairs],
            truncation=True,
            max_length=min(max_tokens, max_input_tokens(model, tokenizer)),
        )
        self.ids: list[list[int]] = encoded["input_ids"]
        self.lengths = [len(row) for row in self.ids]
        has_segments = getattr(model.config, "type_vocab_size", 0) > 1
        self._segments = encoded.get("token_type_ids") if has_segments else None
        self._model, self._pad_id = model, tokenizer.pad_token_id

    def logits(self, rows: Sequence[int]) -> torch.Tensor:
        device = self._model.device
        inputs = padded_inputs([self.ids[row] for row in rows], self._pad_id, device)
        if self._segments:
            segments = pad([self._segments[row] for row in rows], 0)
            inputs["token_type_ids"] = torch.from_numpy(segments).to(device)
        return self._model(**inputs).logits.float()

    def inference_batches(self) -> list[list[int]]:
        return token_batches(self.lengths, 1024 if self._model.device.type == "cpu" else 32768)
