"""One model's counts on a text, kept line by line so that they can be resampled."""

import functools
import math
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import transformers

from efficiency_metrics.masking import Gap, choose_gaps
from efficiency_metrics.predicting import Guess, guess_masked
from efficiency_metrics.settings import Masking
from tamil_compute.device import pick_device
from tamil_compute.hub import ModelFiles, fetch_model
from tamil_compute.loading import load_model, load_tokenizer
from tamil_text import InputError, normalize
from tamil_text.files import read_json
from tamil_text.script import count_tamil
from tamil_text.streams import in_blocks

# Guessing [UNK] says nothing of the word, so it is also charged for spelling it from the Tamil block.
_NATS_TO_SPELL_A_CHARACTER = math.log(128)


@dataclass(frozen=True, kw_only=True)
class ModelCounts:
    model: str
    revision: str
    not_measurable: str = ""  # the reason
    lines: list[dict[str, float]] = field(default_factory=list)
    totals: dict[str, float] = field(default_factory=dict)


def measure_model(
    model: str | Path | ModelFiles, lines: Sequence[str], masking: Masking | None = None, device: str = "auto"
) -> ModelCounts:
    masking = masking or Masking()
    lines = [line for line in map(normalize, lines) if count_tamil(line)]
    if not lines:
        raise InputError("the evaluation text has no line with Tamil in it")
    files = fetch_model(model)
    unmeasured = functools.partial(ModelCounts, model=files.name, revision=files.revision)
    kind = read_json(files.folder / "config.json").get("model_type")
    if kind not in transformers.models.auto.modeling_auto.MODEL_FOR_MASKED_LM_MAPPING_NAMES:
        return unmeasured(not_measurable=f"a {kind} model is not a masked language model")
    network, missing = load_model(transformers.AutoModelForMaskedLM, files)
    tokenizer = load_tokenizer(files)
    if missing or tokenizer.mask_token_id is None or network.config.is_encoder_decoder:
        return unmeasured(not_measurable="it has no trained masked-LM head")
    network.to(pick_device(device))

    sample = lines[: masking.max_lines]
    started = time.perf_counter()
    per_line = count_lines(network, tokenizer, sample, masking, files.name)
    seconds = time.perf_counter() - started
    used: Counter[int] = Counter()
    for block in in_blocks(lines):
        used.update(
            i for ids in tokenizer(block, add_special_tokens=False, verbose=False)["input_ids"] for i in ids
        )
    totals = {
        "vocabulary_efficiency": len(used.keys() - {tokenizer.unk_token_id}) / len(tokenizer),
        "tokens_a_word": used.total() / _count_words(lines),
        "million_parameters": network.num_parameters() / 1e6,
        "words_a_second": _count_words(sample) / seconds,
    }
    return ModelCounts(model=files.name, revision=files.revision, lines=per_line, totals=totals)


def count_lines(
    network: Any, tokenizer: Any, lines: Sequence[str], masking: Masking, label: str
) -> list[dict[str, float]]:
    encoded = tokenizer(list(lines), add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    gaps = [
        choose_gaps(line, offsets, masking)
        for line, offsets in zip(lines, encoded["offset_mapping"], strict=True)
    ]
    masked = [{token for gap in line_gaps for token in gap.tokens} for line_gaps in gaps]
    guesses = guess_masked(network, tokenizer, encoded["input_ids"], masked, f"measuring {label}")
    spell = functools.cache(lambda number: "".join(tokenizer.decode([number]).removeprefix("##").split()))

    def count_gap(gap: Gap, truth: list[int], found: list[Guess]) -> dict[str, float]:
        known = [token != tokenizer.unk_token_id for token in truth]
        top = "".join(spell(guess.top5[0]) for guess in found)
        loss = sum(guess.loss for guess in found)
        return {
            "tokens": len(truth),
            "in_top5": sum(
                ok and token in guess.top5 for ok, token, guess in zip(known, truth, found, strict=True)
            ),
            "nats": loss,
            "gaps": 1,
            "gaps_right": all(known) and truth == [guess.top5[0] for guess in found],
            "characters": gap.n_characters,
            "bits": (loss + (not all(known)) * gap.n_characters * _NATS_TO_SPELL_A_CHARACTER) / math.log(2),
            "written": len(top),
            "written_tamil": count_tamil(top),
        }

    counts: list[Any] = [Counter() for _ in lines]
    for number, (ids, line_gaps) in enumerate(zip(encoded["input_ids"], gaps, strict=True)):
        for gap in line_gaps:
            counts[number].update(
                count_gap(gap, [ids[at] for at in gap.tokens], [guesses[number, at] for at in gap.tokens])
            )
    return [dict(count) for count in counts]


def _count_words(lines: Sequence[str]) -> int:
    return sum(line.count(" ") + 1 for line in lines)
