"""How alike two sentences are in meaning, whole and word by word."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import polars as pl

from tamil_compute.cache import compute_once
from tamil_compute.cluster.portable import Portable
from tamil_compute.cluster.shards import in_parts, sharded
from tamil_compute.hub import ModelFiles
from tamil_qa.settings import LABSE
from tamil_qa.similarity.encoder import Encoded, SentenceEncoder
from tamil_qa.similarity.networks import Int8Network, TorchNetwork, has_int8
from tamil_text import normalize

_MEASURES = ["cosine", "source_covered", "source_least_covered", "target_covered", "target_least_covered"]
_PAIRS_AT_ONCE = 256


class Similarity(Portable):
    def __init__(self, model: str | Path | ModelFiles = LABSE, device: str = "auto") -> None:
        super().__init__(model, device)

    def cosines(self, sources: Sequence[str], targets: Sequence[str]) -> list[float]:
        return self.compare(sources, targets)["cosine"].to_list()

    def compare(self, sources: Sequence[str], targets: Sequence[str]) -> pl.DataFrame:
        """The sentences' cosine, and how well each side's tokens find a match on the other."""
        keys = [f"{normalize(a)}\t{normalize(b)}" for a, b in zip(sources, targets, strict=True)]
        label = f"comparing with {self.files.name}"
        saved = compute_once(label, self._identity, keys, sharded(self._compare, _parts))
        table = np.frombuffer(b"".join(saved), dtype=np.float32).reshape(-1, len(_MEASURES))
        return pl.DataFrame(table.astype(float), schema=_MEASURES, orient="row")

    @cached_property
    def encoder(self) -> SentenceEncoder:
        return SentenceEncoder(self.files, self._network)

    def _network(self, pad_id: int) -> Int8Network | TorchNetwork:
        return Int8Network(self.files) if self._is_int8 else TorchNetwork(self.files, self._device, pad_id)

    @property
    def _is_int8(self) -> bool:
        return self._is_on_cpu and has_int8(self.files)

    def _identity_here(self) -> object:
        return self.files.revision, "int8" if self._is_int8 else self._torch_precision, _MEASURES

    def _compare(self, keys: list[str]) -> Iterator[dict[str, bytes]]:
        for rows in _parts(keys):
            pairs = {keys[row]: keys[row].split("\t") for row in rows}
            texts = list(dict.fromkeys(text for pair in pairs.values() for text in pair))
            encoded = dict(zip(texts, self.encoder.encode(texts), strict=True))
            yield {key: _measure(encoded[a], encoded[b]).tobytes() for key, (a, b) in pairs.items()}


def _parts(keys: list[str]) -> list[Sequence[int]]:
    """By length, so that a part needs little padding; then by text, so that it shares its sources."""
    order = sorted(range(len(keys)), key=lambda row: (keys[row].index("\t"), keys[row]))
    return in_parts(order, _PAIRS_AT_ONCE)


def _measure(source: Encoded, target: Encoded) -> np.ndarray:
    matches = (
        source.tokens @ target.tokens.T if len(source.tokens) and len(target.tokens) else np.zeros((1, 1))
    )
    of_source, of_target = matches.max(1), matches.max(0)
    found = [
        source.sentence @ target.sentence,
        of_source.mean(),
        of_source.min(),
        of_target.mean(),
        of_target.min(),
    ]
    return np.array(found, dtype=np.float32)
