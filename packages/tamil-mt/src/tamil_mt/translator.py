"""Translating texts: each distinct sentence once, saved as it comes, with NLLB's failures caught."""

import json
from array import array
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from tamil_compute.batching import token_batches
from tamil_compute.cache import compute_once
from tamil_compute.cluster.portable import Portable
from tamil_compute.cluster.shards import sharded
from tamil_compute.hub import ModelFiles
from tamil_compute.inference import run_batches
from tamil_mt.codec import Codec
from tamil_mt.engines import Engine, Ids, Search
from tamil_mt.pieces import cut_text, join_text, needs_translation
from tamil_mt.probe import MIN_AGREEMENT, restriction_agreement
from tamil_mt.results import Translation, visible_problems
from tamil_mt.settings import DEFAULT_MODEL, Decoding, Language, require_architecture, source_of, targets_of
from tamil_text import InputError, normalize, plain_punctuation

_RESULTS_VERSION = 1  # raise it when a change makes saved results wrong
_MAX_OUTPUT_TOKENS = 1000
_MAX_SCORED_TOKENS = 510
_WORTH_RETRYING = {"empty", "loop", "cut"}


def translate(
    texts: Sequence[str], *, to: Language, model: str | Path = DEFAULT_MODEL, beams: int = 4
) -> list[Translation]:
    return Translator(model, Decoding(beams=beams)).translate(texts, to)


def _n_failures(option: Translation) -> int:
    return len(_WORTH_RETRYING.intersection(option.problems))


class Translator(Portable):
    """A model of NLLB's architecture, by hub id or folder. It is loaded only if there is new work."""

    def __init__(self, model: str | Path | ModelFiles, decoding: Decoding | None = None) -> None:
        self.decoding = decoding or Decoding()
        super().__init__(model, self.decoding.device)
        require_architecture(self.files.name, self.files.folder)
        self.targets = targets_of(self.files.folder)

    def translate(self, texts: Sequence[str], to: Language) -> list[Translation]:
        return [best for best, *_ in self._translate(texts, to, self.decoding.beams, n_best=1)]

    def candidates(self, texts: Sequence[str], to: Language, n: int = 8) -> list[list[Translation]]:
        """Up to `n` distinct translations of each text, the likeliest first."""
        return self._translate(texts, to, beams=n, n_best=n)

    def log_probabilities(
        self, sources: Sequence[str], targets: Sequence[str], to: Language
    ) -> list[list[float]]:
        """How likely the model finds each token of a given translation, over its first 510 tokens."""

        def encode(keys: list[str]) -> tuple[Ids, Ids, list[list[int]]]:
            source_ids, target_ids = (
                [ids[:-1][:_MAX_SCORED_TOKENS] + ids[-1:] for ids in self.codec.encode(side, language)]
                for side, language in zip(
                    zip(*(key.split("\t") for key in keys), strict=True), (source_of(to), to), strict=True
                )
            )
            lengths = list(map(max, map(len, source_ids), map(len, target_ids)))
            return source_ids, target_ids, self._batches(lengths, 4)

        def score(keys: list[str]) -> Iterator[dict[str, bytes]]:
            source_ids, target_ids, batches = encode(keys)

            def run(rows: list[int]) -> dict[str, bytes]:
                found = self.engine.log_probabilities(
                    [source_ids[r] for r in rows], [target_ids[r] for r in rows]
                )
                return {keys[row]: array("f", one).tobytes() for row, one in zip(rows, found, strict=True)}

            return run_batches(run, batches, self.engine.prepare(len(batches)))

        self._require_target(to)
        pairs = zip(sources, targets, strict=True)
        keys = ["\t".join(plain_punctuation(normalize(text)) for text in pair) for pair in pairs]
        saved = compute_once(
            "scoring", (self._identity, to), keys, sharded(score, lambda new: encode(new)[2])
        )
        return [list(array("f", one)) for one in saved]

    def is_restricted(self, to: Language) -> bool:
        """Whether the output vocabulary is cut down, which needs this model to pass a comparison."""

        def compare(_: list[str]) -> Iterator[dict[str, bytes]]:
            self.engine.prepare(2)
            yield {to: str(restriction_agreement(self.engine, self.codec, to)).encode()}

        if not self.decoding.restrict_vocabulary:
            return False
        [agreement] = compute_once("checking the vocabulary", self._identity, [to], sharded(compare))
        return float(agreement) >= MIN_AGREEMENT

    @cached_property
    def codec(self) -> Codec:
        return Codec(self.files)

    @cached_property
    def engine(self) -> Engine:
        if self._is_on_cpu:
            from tamil_mt.engines.int8 import Int8Engine

            return Int8Engine(self.files, self.codec)
        from tamil_mt.engines.batched import TorchEngine

        return TorchEngine(self.files, self.codec, self._device, cuda_graphs=self.decoding.cuda_graphs)

    def _arguments(self) -> tuple[Decoding]:
        return (self.decoding,)

    def _identity_here(self) -> object:
        return _RESULTS_VERSION, self.files.revision, "int8" if self._is_on_cpu else self._torch_precision

    def _require_target(self, to: Language) -> None:
        source_of(to)
        if to not in self.targets:
            raise InputError(f"{self.files.name} was trained to translate into {self.targets[0]!r} only")

    def _translate(
        self, texts: Sequence[str], to: Language, beams: int, n_best: int
    ) -> list[list[Translation]]:
        if isinstance(texts, str):
            raise TypeError("pass a list of texts, not one string")
        self._require_target(to)
        layouts = [cut_text(text) for text in texts]
        pieces = [
            piece for layout in layouts for line in layout for piece in line if needs_translation(piece)
        ]
        n_distinct = len(set(pieces))
        saved = compute_once(
            f"translating to {to}",
            (self._identity, beams, n_best, self.decoding.restrict_vocabulary, self.decoding.retry),
            pieces,
            sharded(
                lambda new: self._decode(new, to, beams, n_best, len(new) == n_distinct),
                lambda new: self._batches(list(map(len, self.codec.encode(new, source_of(to)))), beams),
            ),
        )
        ranked: list[dict[str, Translation]] = [{} for _ in range(n_best)]
        for piece, value in dict(zip(pieces, saved, strict=True)).items():
            options = [Translation(text, tuple(problems)) for text, problems in json.loads(value)]
            for rank, translated in enumerate(ranked):
                translated[piece] = options[rank % len(options)]
        return [
            list(dict.fromkeys(join_text(layout, translated) for translated in ranked)) for layout in layouts
        ]

    def _decode(
        self, pieces: list[str], to: Language, beams: int, n_best: int, is_all: bool
    ) -> Iterator[dict[str, bytes]]:
        sources = self.codec.encode(pieces, source_of(to))
        batches = self._batches(list(map(len, sources)), beams)
        usual = Search(
            self.codec.language_ids[to],
            beams,
            0,
            n_best=n_best,
            restricted=self.is_restricted(to),
            is_whole_job=is_all and len(batches) == 1,
        )

        def decode(rows: list[int], search: Search) -> dict[int, list[Translation]]:
            found = zip(rows, self.engine.decode([sources[row] for row in rows], search), strict=True)
            return {row: [self._read(output, pieces[row]) for output in outputs] for row, outputs in found}

        def run(rows: list[int]) -> dict[str, bytes]:
            search = replace(usual, max_tokens=min(_MAX_OUTPUT_TOKENS, 2 * len(sources[rows[0]]) + 16))
            done = decode(rows, search)
            if self.decoding.retry and (failed := [row for row in rows if _n_failures(done[row][0])]):
                # With the whole vocabulary, more room, and no phrase allowed twice.
                room = min(_MAX_OUTPUT_TOKENS, 2 * search.max_tokens)
                careful = replace(search, n_best=1, restricted=False, max_tokens=room, no_repeat_ngram=3)
                for row, (second,) in decode(failed, careful).items():
                    done[row][0] = min(done[row][0], second, key=_n_failures)
            return {
                pieces[row]: json.dumps([(o.text, o.problems) for o in options], ensure_ascii=False).encode()
                for row, options in done.items()
            }

        return run_batches(run, batches, self.engine.prepare(len(sources if usual.is_whole_job else batches)))

    def _batches(self, lengths: list[int], beams: int) -> list[list[int]]:
        return token_batches(lengths, self.decoding.batch_tokens or self.engine.batch_tokens(beams))

    def _read(self, output: list[int], piece: str) -> Translation:
        text, lost_characters = self.codec.decode(output, piece)
        problems = visible_problems(piece, text)
        if output[-1:] != [self.codec.end_id]:
            problems.append("cut")
        if lost_characters:
            problems.append("lost_characters")
        return Translation(text, tuple(problems))
