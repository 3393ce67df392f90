"""A sentence-transformers model folder, run without that library."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import safetensors.numpy

from tamil_compute.batching import token_batches
from tamil_compute.cache import build_once
from tamil_compute.hub import ModelFiles
from tamil_compute.inference import run_batches
from tamil_compute.int8 import conversions_folder
from tamil_compute.tokenizing import PlainTokenizer
from tamil_qa.similarity.networks import Int8Network, TorchNetwork
from tamil_text import InputError
from tamil_text.files import read_json


class Encoded(NamedTuple):
    sentence: np.ndarray  # [width], of length 1
    tokens: np.ndarray  # [token, width], each of length 1, without the special ones


class SentenceEncoder:
    """Follows the folder's module list: LaBSE is [CLS], a tanh layer, then normalisation."""

    def __init__(self, files: ModelFiles, network: Callable[[int], Int8Network | TorchNetwork]) -> None:
        """`network` is called with the padding id, once the folder has been found usable."""
        self._read_modules(files)
        self._tokenizer = PlainTokenizer(files)
        limits = files.folder / "sentence_bert_config.json"
        limit = read_json(limits).get("max_seq_length") if limits.exists() else None
        self._max_tokens = limit or min(512, self._tokenizer.max_tokens)
        self._network = network(self._tokenizer.pad_id)

    def encode(self, texts: Sequence[str]) -> list[Encoded]:
        ids, network = self._tokenizer.inputs(texts, self._max_tokens), self._network

        def run(rows: list[int]) -> dict[int, np.ndarray]:
            hidden = network.hidden_states([ids[row] for row in rows])
            return {row: states[: len(ids[row])] for row, states in zip(rows, hidden, strict=True)}

        batches = token_batches([len(row) for row in ids], network.batch_tokens)
        found = {
            row: states for part in run_batches(run, batches, network.workers) for row, states in part.items()
        }
        states = [found[row] for row in range(len(ids))]
        sentences = np.stack([one[0] if self._pools_cls else one.mean(0) for one in states])
        for weight, bias, is_tanh in self._dense:
            sentences = sentences @ weight.T + bias
            sentences = np.tanh(sentences) if is_tanh else sentences
        return [
            Encoded(sentence, _unit(one[1:-1]))
            for sentence, one in zip(_unit(sentences), states, strict=True)
        ]

    def _read_modules(self, files: ModelFiles) -> None:
        if not (files.folder / "modules.json").exists():
            raise InputError(f"cannot use model {files.name}: it is not a sentence-transformers model")
        self._dense: list[tuple[np.ndarray, Any, bool]] = []
        for module in read_json(files.folder / "modules.json"):
            kind, folder = module["type"].rpartition(".")[2], files.folder / module["path"]
            if kind in ("Transformer", "Normalize"):
                continue
            config = read_json(folder / "config.json")
            modes = {name for name, on in config.items() if name.startswith("pooling_mode_") and on}
            pooling = config.get("pooling_mode") or "+".join(sorted(modes)).removeprefix("pooling_mode_")
            activation = config.get("activation_function", "").rpartition(".")[2]
            if kind == "Pooling" and pooling in ("cls", "cls_token", "mean", "mean_tokens"):
                self._pools_cls = pooling.startswith("cls")
            elif (
                kind == "Dense"
                and activation in ("Tanh", "Identity")
                and (folder / "model.safetensors").exists()
            ):
                weights = _in_float32(folder / "model.safetensors", (files.revision, module["path"]))
                self._dense.append(
                    (weights["linear.weight"], weights.get("linear.bias", 0), activation == "Tanh")
                )
            else:
                raise InputError(
                    f"cannot use model {files.name}: its module {module['path']} is not supported"
                )


def _in_float32(file: Path, identity: object) -> dict[str, np.ndarray]:
    """Through torch, once, since NumPy cannot read bf16."""

    def convert(folder: Path) -> None:
        from safetensors.torch import load_file, save_file

        folder.mkdir()
        save_file({name: weight.float() for name, weight in load_file(file).items()}, folder / file.name)

    return safetensors.numpy.load_file(build_once(conversions_folder(), identity, convert) / file.name)


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
