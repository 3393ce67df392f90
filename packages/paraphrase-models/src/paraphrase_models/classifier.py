"""A fine-tuned model at work."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import transformers

from paraphrase_models.calibration import Calibration
from paraphrase_models.encoding import EncodedPairs, Pair
from paraphrase_models.forward import PairNetwork
from paraphrase_models.overlap import character_overlap
from tamil_compute.batching import token_batches
from tamil_compute.cache import compute_once
from tamil_compute.cluster.portable import Portable
from tamil_compute.cluster.shards import sharded
from tamil_compute.hub import ModelFiles
from tamil_compute.inference import encoder_tokens
from tamil_compute.loading import load_model, load_tokenizer, max_input_tokens
from tamil_compute.progress import progress
from tamil_text import InputError, normalize
from tamil_text.files import read_json


class PairClassifier(Portable):
    def __init__(self, model: str | Path | ModelFiles, device: str = "auto") -> None:
        super().__init__(model, device)
        self.calibration = Calibration(**read_json(self.files.folder / "config.json").get("calibration", {}))

    def probabilities(self, pairs: Sequence[Pair]) -> list[float]:
        """The probability, for each pair, that it is a paraphrase. It is the same in either order."""
        margins = self.margins([*pairs, *((second, first) for first, second in pairs)]).reshape(2, -1)
        overlaps = np.array([character_overlap(*pair) for pair in pairs])
        return self.calibration.probabilities(margins.mean(0), overlaps).tolist()

    def margins(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The network's own log-odds, for the sentences in the order given."""

        def encode(keys: list[str]) -> EncodedPairs:
            return self._encode([(first, second) for first, second in (key.split("\t") for key in keys)])

        def classify(keys: list[str]) -> Iterator[dict[str, bytes]]:
            for rows, logits in encode(keys).through(self._loaded[0].logits):
                yield {keys[row]: str(yes - no).encode() for row, (no, yes) in zip(rows, logits, strict=True)}

        keys = [f"{normalize(first)}\t{normalize(second)}" for first, second in pairs]
        run = sharded(classify, lambda new: token_batches(encode(new).lengths, encoder_tokens(self._device)))
        return np.array([float(saved) for saved in compute_once("judging pairs", self._identity, keys, run)])

    def embeddings(self, pairs: Sequence[Pair]) -> np.ndarray:
        """The last layer's output at [CLS], as [pair, width]."""
        network = self._loaded[0]
        found = np.zeros((len(pairs), network.model.config.hidden_size), dtype=np.float32)
        with progress("embedding pairs", total=len(pairs), unit=" pairs") as bar:
            for rows, states in self._encode(pairs).through(network.first_state) if pairs else ():
                found[rows] = states
                bar.update(len(rows))
        return found

    @property
    def n_parameters(self) -> int:
        return self._loaded[0].model.num_parameters()

    def _identity_here(self) -> object:
        return self.files.revision, self._torch_precision

    def _encode(self, pairs: Sequence[Pair]) -> EncodedPairs:
        network, tokenizer = self._loaded
        return EncodedPairs(pairs, tokenizer, max_input_tokens(network.model, tokenizer), self._device)

    @cached_property
    def _loaded(self) -> tuple[PairNetwork, Any]:
        model, missing = load_model(transformers.AutoModelForSequenceClassification, self.files)
        if missing or model.config.num_labels != 2:
            raise InputError(
                f"{self.files.name} has no trained two-way head; run `paraphrase-models train` on it"
            )
        tokenizer = load_tokenizer(self.files)
        return PairNetwork(model.to(self._device), max_input_tokens(model, tokenizer)), tokenizer
