"""The GPU engine: a batched decoder on torch with a static cache and CUDA graphs."""

from collections.abc import Callable
from typing import Any

import torch
import transformers
from torch.nn.attention import sdpa_kernel

from tamil_compute.device import ATTENTION, fast_dtype, no_garbage_collection
from tamil_compute.hub import ModelFiles
from tamil_compute.loading import load_whole_model, padded_inputs
from tamil_mt.codec import Codec
from tamil_mt.engines import Ids, Search
from tamil_mt.engines.beam_search import BeamSearch
from tamil_mt.vocabulary import allowed_outputs, output_rules

_STEPS_BETWEEN_CHECKS = 4  # each check makes the host wait for the device


class TorchEngine:
    def __init__(
        self,
        files: ModelFiles,
        codec: Codec,
        device: torch.device,
        *,
        dtype: torch.dtype | None = None,
        cuda_graphs: bool = False,
    ) -> None:
        model = load_whole_model(transformers.AutoModelForSeq2SeqLM, files)
        self._model = model.to(device, dtype or fast_dtype(device))
        self._rules = output_rules(codec)
        self._cuda_graphs = cuda_graphs and device.type == "cuda"
        self._graph: Any = None
        self._stream = torch.cuda.Stream(device) if self._cuda_graphs else None

    def batch_tokens(self, beams: int) -> int:
        model = self._model
        if model.device.type != "cuda":
            return 4096 // max(beams, 4)
        # A source token brings cached positions for itself and for two outputs a beam.
        cache_bytes = (
            (2 * beams + 1) * 2 * model.config.decoder_layers * model.config.d_model * model.dtype.itemsize
        )
        return min(
            65536 // beams, torch.cuda.get_device_properties(model.device).total_memory // cache_bytes // 5
        )

    def prepare(self, n_batches: int) -> int:
        return 1

    @torch.no_grad()  # a capture in inference mode would bar every later one outside it
    def decode(self, sources: Ids, search: Search) -> list[list[list[int]]]:
        allowed = allowed_outputs(self._rules, sources) if search.restricted else None
        with sdpa_kernel(ATTENTION):
            state = BeamSearch(self._model, self._inputs(sources), search, allowed)
            state.step()  # also the warm-up that a capture needs
            step = self._captured(state.step) if self._cuda_graphs else state.step
            for number in range(1, search.max_tokens):
                if number % _STEPS_BETWEEN_CHECKS == 0 and not state.unfinished.any():
                    break
                step()
        return state.results()

    @torch.inference_mode()
    def log_probabilities(self, sources: Ids, targets: Ids) -> list[list[float]]:
        start = self._model.config.decoder_start_token_id
        shifted = self._inputs([[start, *target] for target in targets])["input_ids"]
        hidden = self._model.model(
            **self._inputs(sources), decoder_input_ids=shifted[:, :-1], use_cache=False
        )[0]
        found = []
        for states, labels, target in zip(hidden, shifted[:, 1:], targets, strict=True):
            scored = slice(1, len(target))  # a row at a time: logits for a whole batch would not fit
            logits = self._model.lm_head(states[scored]).float()
            found.append(-torch.nn.functional.cross_entropy(logits, labels[scored], reduction="none"))
        return [row.tolist() for row in found]

    def _inputs(self, rows: Ids) -> dict[str, torch.Tensor]:
        return padded_inputs(rows, self._model.config.pad_token_id, self._model.device)

    def _captured(self, step: Callable[[], None]) -> Callable[[], None]:
        graph = torch.cuda.CUDAGraph()
        # The last batch's graph is kept until now, so that all share one memory pool.
        pool = self._graph.pool() if self._graph else None
        # Not `torch.cuda.graph`, which would hand the allocator's cache back before every batch.
        with no_garbage_collection(), torch.cuda.stream(self._stream):
            graph.capture_begin(pool)
            try:
                step()
            finally:
                graph.capture_end()
        self._graph = graph
        return graph.replay
