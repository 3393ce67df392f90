"""From token ids to an encoder's last hidden states, as [row, token, width]."""

from typing import TYPE_CHECKING

import numpy as np

from tamil_compute.hub import ModelFiles
from tamil_compute.inference import encoder_tokens
from tamil_compute.int8 import int8_copy, load_int8, most_workers
from tamil_text.files import read_json

if TYPE_CHECKING:
    import torch

_CPU_TOKENS = 512


def has_int8(files: ModelFiles) -> bool:
    return read_json(files.folder / "config.json").get("model_type") == "bert"


class Int8Network:
    def __init__(self, files: ModelFiles) -> None:
        import ctranslate2

        self.workers, self.batch_tokens = most_workers(), _CPU_TOKENS
        self._model = load_int8(ctranslate2.Encoder, int8_copy(files), self.workers)

    def hidden_states(self, ids: list[list[int]]) -> np.ndarray:
        segments = [[0] * len(row) for row in ids]
        return np.array(self._model.forward_batch(ids, token_type_ids=segments).last_hidden_state)


class TorchNetwork:
    def __init__(self, files: ModelFiles, device: "torch.device", pad_id: int) -> None:
        import transformers

        from tamil_compute.device import fast_dtype
        from tamil_compute.loading import load_model

        self.workers, self.batch_tokens, self._pad_id = 1, encoder_tokens(device, _CPU_TOKENS), pad_id
        self._model = load_model(transformers.AutoModel, files)[0].to(device, fast_dtype(device))
        self._model.requires_grad_(False)

    def hidden_states(self, ids: list[list[int]]) -> np.ndarray:
        from tamil_compute.loading import padded_inputs

        return self._model(**padded_inputs(ids, self._pad_id, self._model.device))[0].float().cpu().numpy()
