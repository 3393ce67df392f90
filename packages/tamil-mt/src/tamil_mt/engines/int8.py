"""The CPU engine: CTranslate2 in int8."""

import math
from pathlib import Path
from typing import Any

import ctranslate2

from tamil_compute.hub import ModelFiles
from tamil_compute.int8 import int8_copy, load_int8, most_workers
from tamil_mt.codec import Codec
from tamil_mt.engines import Ids, Search
from tamil_mt.vocabulary import output_rules
from tamil_text.files import read_json, write_json

_PARTS = 2  # of a batch, equal in rows; a small job would else be one full batch and a scrap


class Int8Engine:
    def __init__(self, files: ModelFiles, codec: Codec) -> None:
        self._codec = codec
        # CTranslate2 remembers where a forced token stood in the first restricted vocabulary that it saw.
        # So the language tokens trade ids with the first ordinary ones, and stand in one place in all.
        self._trades = list(enumerate(codec.language_ids.values(), start=codec.unknown_id + 1))
        self._folder = int8_copy(files, adjust=self._trade_weights, finish=self._write_vocabularies)
        self._model: Any = None

    def batch_tokens(self, beams: int) -> int:
        # Each step packs the weights again, so greedy search needs more sentences to pay for that.
        return _PARTS * 3072 // max(beams, 2)

    def prepare(self, n_batches: int) -> int:
        # A batch on each core beats all cores on one batch: decoding steps are too small to share.
        workers = most_workers() if n_batches > 1 else 1
        if self._model is None or self._model.num_translators < workers:
            self._model = None
            self._model = load_int8(ctranslate2.Translator, self._folder, workers)
        return self._model.num_translators

    def decode(self, sources: Ids, search: Search) -> list[list[list[int]]]:
        n_parts = self._model.num_translators if search.is_whole_job else _PARTS
        results = self._model.translate_batch(
            self._tokens(sources),
            target_prefix=self._tokens([[search.language_id]] * len(sources)),
            max_batch_size=math.ceil(len(sources) / n_parts),
            beam_size=search.beams,
            num_hypotheses=search.n_best,
            max_input_length=0,
            max_decoding_length=search.max_tokens + 1,
            min_decoding_length=search.min_tokens + 1,
            no_repeat_ngram_size=search.no_repeat_ngram,
            use_vmap=search.restricted,
            return_end_token=True,
        )
        ids, unknown = self._codec.ids, self._codec.unknown_id
        return [[[ids.get(token, unknown) for token in row[1:]] for row in r.hypotheses] for r in results]

    def log_probabilities(self, sources: Ids, targets: Ids) -> list[list[float]]:
        # CTranslate2 adds the end token itself.
        open_targets = self._tokens([target[:-1] for target in targets])
        results = self._model.score_batch(
            self._tokens(sources),
            open_targets,
            max_batch_size=math.ceil(len(sources) / _PARTS),
            max_input_length=0,
        )
        return [result.log_probs[1:] for result in results]

    def _tokens(self, rows: Ids) -> list[list[str]]:
        return [[self._codec.tokens[number] for number in row] for row in rows]

    def _trade_weights(self, model: Any) -> None:
        layers = [model.get_encoder().embed_tokens, model.get_decoder().embed_tokens, model.lm_head]
        for weight in {layer.weight.data_ptr(): layer.weight.data for layer in layers}.values():
            for early, late in self._trades:
                weight[[early, late]] = weight[[late, early]]

    def _write_vocabularies(self, folder: Path) -> None:
        listed = read_json(folder / "shared_vocabulary.json")
        for early, late in self._trades:
            listed[early], listed[late] = listed[late], listed[early]
        write_json(folder / "shared_vocabulary.json", listed)
        tokens = self._codec.tokens
        with (folder / "vmap.txt").open("w", encoding="utf-8", newline="\n") as file:
            for source, allowed in output_rules(self._codec).items():
                if len(tokens[source].split()) == 1:
                    file.write(f"{tokens[source]}\t{' '.join(tokens[number] for number in allowed)}\n")
