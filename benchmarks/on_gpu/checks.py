"""The GPU's results against the CPU's. Each check returns both, and how far apart they may be."""

import gc
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from operator import eq
from pathlib import Path
from statistics import fmean
from unittest import mock

import numpy as np
import torch
import transformers

import tamil_mt
import tlmr
from efficiency_metrics import measure_model
from job import Result
from on_gpu import inputs
from paraphrase_models import FineTuning, PairClassifier, fine_tune
from tamil_compute import training
from tamil_compute.hub import fetch_model
from tamil_compute.inference import run_batches
from tamil_compute.stepping import Stepper
from tamil_mt.codec import Codec
from tamil_mt.engines import Search
from tamil_mt.engines.batched import TorchEngine
from tamil_mt.training import learning
from tamil_qa.similarity.encoder import SentenceEncoder
from tamil_qa.similarity.networks import TorchNetwork
from tamil_text.files import write_json

SHAPE = {
    "vocab_size": 104,
    "hidden_size": 64,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "pad_token_id": 1,
}
NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0, "intermediate_size": 128}
RELATIVE = {
    "relative_attention": True,
    "pos_att_type": ["p2c", "c2p"],
    "share_att_key": True,
    "position_buckets": 32,
}
ENCODERS = [
    transformers.BertConfig(**SHAPE, **NO_DROPOUT),
    transformers.XLMRobertaConfig(**SHAPE, **NO_DROPOUT),
    transformers.DistilBertConfig(
        **SHAPE, hidden_dim=128, dropout=0.0, attention_dropout=0.0, seq_classif_dropout=0.0
    ),
    transformers.DebertaV2Config(
        **SHAPE, **NO_DROPOUT, **RELATIVE, position_biased_input=False, pooler_hidden_size=64
    ),
]
TRANSLATOR = tamil_mt.TranslatorTraining(
    layers=2,
    width=64,
    heads=2,
    feed_forward=128,
    vocab_size=200,
    epochs=3,
    batch_size=32,
    learning_rate=4e-3,
    dropout=0.0,
)

DROPOUT = {"dropout": 0.1, "word_dropout": 0.1}

Check = tuple[str, float, float, float]  # what, expected, found, tolerance


def run_checks(device: str) -> Iterator[list[Check]]:
    with tempfile.TemporaryDirectory() as scratch:
        for check in (_fine_tuning, _short_memory, _translator, _pretraining, _scoring):
            yield check(Path(scratch), device)


def _on_both(what: str, device: str, run: Callable[[str, str], float], tolerance: float) -> Check:
    return what, run("cpu", "reference"), run(device, "device"), tolerance


def _with_little_memory(n_bytes: float, work: Callable[[], Result]) -> tuple[Result, bool]:
    """The result, and whether memory ran out on the way."""
    gc.collect()
    torch.cuda.empty_cache()
    before = torch.cuda.memory_stats()["num_ooms"]
    share = (n_bytes + torch.cuda.memory_reserved()) / torch.cuda.get_device_properties().total_memory
    torch.cuda.set_per_process_memory_fraction(share)
    try:
        return work(), torch.cuda.memory_stats()["num_ooms"] > before
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)


def _fine_tuning(folder: Path, device: str) -> list[Check]:
    rows, found = inputs.labelled(700, 100, 6), []
    for config in ENCODERS:
        kind = config.model_type
        encoder = inputs.save_encoder(config, 100, folder / kind, "cpu")

        def tune(where: str, name: str, encoder: str = encoder) -> float:
            settings = FineTuning(recipe="paper", epochs=1, learning_rate=3e-4, device=where)
            return fine_tune(encoder, rows[60:], rows[:60], f"{encoder}-{name}", settings)[0]["train_loss"]

        def judge(where: str, name: str, encoder: str = encoder) -> float:
            classifier = PairClassifier(f"{encoder}-reference", where)
            # Saved results would spare the second device its turn.
            with mock.patch.dict(os.environ, TAMILBENCH_CACHE=f"{encoder}-{name}-cache"):
                return float(np.mean(classifier.probabilities([row[:2] for row in rows[:60]])))

        found.append(_on_both(f"{kind}: fine-tuning loss", device, tune, 0.02))
        found.append(_on_both(f"{kind}: mean probability", device, judge, 0.01))
    return found


def _short_memory(folder: Path, device: str) -> list[Check]:
    """One batch of long pairs, which needs about 2 GB, with the card held to 0.8."""
    config = transformers.BertConfig(**SHAPE | {"hidden_size": 256}, **NO_DROPOUT)
    encoder, rows = inputs.save_encoder(config, 100, folder / "long", "cpu"), inputs.labelled(640, 100, 120)

    def tune(name: str) -> float:
        settings = FineTuning(recipe="paper", batch_size=600, learning_rate=1e-3, device=device)
        return fine_tune(encoder, rows[40:], rows[:40], folder / name, settings)[-1]["train_loss"]

    whole = tune("whole")
    in_parts, ran_out = _with_little_memory(0.8e9, lambda: tune("in-parts"))
    return [
        ("memory ran out in fine-tuning", 1, ran_out, 0),
        ("fine-tuning loss with enough memory, and without", whole, in_parts, 0.005),
    ]


def _translator(folder: Path, device: str) -> list[Check]:
    pairs = inputs.parallel(1200, 40, 6)

    def learn(where: str, name: str, **rates: float) -> float:
        history = tamil_mt.train_translator(pairs, folder / name, replace(TRANSLATOR, device=where, **rates))
        return history[-1]["validation_loss"]

    trained = _on_both("translator: validation loss", device, learn, 0.1)
    found = [trained]
    real_step, calls = Stepper.step, []

    def interrupted(*arguments: object) -> torch.Tensor:
        calls.append(0)
        if len(calls) == 30:
            raise KeyboardInterrupt
        return real_step(*arguments)

    at_every_step = mock.patch.object(training, "CHECKPOINT_SECONDS", 0)
    with mock.patch.object(Stepper, "step", interrupted), at_every_step, suppress(KeyboardInterrupt):
        learn(device, "resumed", **DROPOUT)
    resumed, unbroken = (learn(device, name, **DROPOUT) for name in ("resumed", "unbroken"))
    found.append(("translator with dropout: unbroken, and cut off and resumed", unbroken, resumed, 0.02))
    with mock.patch.object(learning, "_WORTH_COMPILING", 0):
        found.append(("translator: validation loss, compiled", trained[1], learn(device, "compiled"), 0.1))

    return found + _decoding(folder / "reference", [english for english, _ in pairs], device)


def _decoding(model: Path, english: list[str], device: str) -> list[Check]:
    files, found = fetch_model(model), []
    codec = Codec(files)
    sources = codec.encode(english[:120], "en")
    on_cpu, exact, usual = (
        TorchEngine(files, codec, torch.device(where), dtype=dtype, cuda_graphs=True)
        for where, dtype in [("cpu", torch.float32), (device, torch.float32), (device, None)]
    )

    def decode(engine: TorchEngine, search: Search) -> list[list[int]]:
        parts = (sources[start : start + 40] for start in (0, 40, 80))
        return [[search.language_id, *best] for part in parts for (best,) in engine.decode(part, search)]

    def likelihood(outputs: list[list[int]]) -> float:
        return fmean(map(fmean, on_cpu.log_probabilities(sources, outputs)))

    for beams, no_repeat in [(1, 0), (4, 0), (1, 3)]:
        search = Search(codec.language_ids["ta"], beams, 60, restricted=True, no_repeat_ngram=no_repeat)
        name, expected = f"beam {beams}{', no repeats' * bool(no_repeat)}", decode(on_cpu, search)
        same = sum(map(eq, expected, decode(exact, search)))
        found.append((f"{name}: translations in fp32 that equal the CPU's", len(sources), same, 0))
        found.append(
            (
                f"{name}: their log-probability in bf16",
                *map(likelihood, (expected, decode(usual, search))),
                0.03,
            )
        )

    many, search = sources * 40, Search(codec.language_ids["ta"], 4, 60)

    def decode_many() -> list[list[list[int]]]:
        parts = run_batches(lambda rows: exact.decode([many[n] for n in rows], search), [[*range(len(many))]])
        return [row for part in parts for row in part]

    whole = decode_many()
    in_parts, ran_out = _with_little_memory(0.6e9, decode_many)
    return [
        *found,
        ("memory ran out in translating", 1, ran_out, 0),
        ("translations that are the same without enough", len(many), sum(map(eq, whole, in_parts)), 0),
    ]


def _scoring(folder: Path, device: str) -> list[Check]:
    folder, config = folder / "scorer", transformers.BertConfig(**SHAPE, **NO_DROPOUT, initializer_range=0.2)
    inputs.save_word_tokenizer(
        [inputs.spell(n, inputs.TAMIL) for n in range(99)], folder, mask_token="<mask>"
    )
    torch.manual_seed(0)
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(folder)
    write_json(folder / "modules.json", [{"type": "Pooling", "path": "pooling"}])
    write_json(folder / "pooling" / "config.json", {"pooling_mode": "mean"})
    files, lines = (
        fetch_model(folder),
        [inputs.text(row, inputs.TAMIL) for row in inputs.sentences(200, 99, 8)],
    )

    def compare(where: str, _: str) -> float:
        encoded = SentenceEncoder(files, partial(TorchNetwork, files, torch.device(where))).encode(lines)
        return fmean(one.sentence @ other.sentence for one, other in pairwise(encoded))

    def guess(where: str, _: str) -> float:
        counts = measure_model(files, lines, device=where).lines
        return sum(line.get("nats", 0) for line in counts) / sum(line.get("tokens", 0) for line in counts)

    return [
        _on_both("similarity: mean cosine", device, compare, 0.005),
        _on_both("efficiency: loss on hidden words", device, guess, 0.02),
    ]


def _pretraining(folder: Path, device: str) -> list[Check]:
    (folder / "corpus").mkdir()  # as `clean_corpus` writes it; reading users' files needs more libraries
    (folder / "corpus" / "000.txt").write_text(
        "\n".join(tamil for _, tamil in inputs.parallel(3000, 200, 10)), encoding="utf-8"
    )
    tlmr.train_tokenizer(folder / "corpus", folder / "tokenizer", tlmr.TokenizerSettings(vocab_size=1300))
    tlmr.write_shards(folder / "corpus", folder / "tokenizer", folder / "shards")
    settings = tlmr.Pretraining(
        layers=2, width=64, heads=2, dropout=0.0, sequence_tokens=32, batch_size=16, epochs=1
    )

    def learn(where: str, name: str) -> float:
        history = tlmr.pretrain(folder / "shards", folder / f"tlmr-{name}", replace(settings, device=where))
        return history[-1]["validation_loss"]

    return [_on_both("TLMR: validation loss", device, learn, 0.02)]
