"""Pretraining beside `Trainer`, from the same weights on the same masked batches."""

import tempfile
from collections import Counter
from dataclasses import asdict, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import transformers
from inputs import prepare_step, run_asset

from job import Job, Outcome, Size, clocked, command
from tamil_compute.device import pick_device
from tamil_compute.stepping import RowLoss
from tamil_compute.training import train
from tamil_text.files import read_json, write_json
from tlmr.pretraining.forward import MaskedLoss
from tlmr.pretraining.masking import Masked, mask_tokens
from tlmr.pretraining.model import new_model
from tlmr.pretraining.settings import SIZES, Pretraining
from trainers import arguments_for, run_quietly

VOCABULARY = 32_000
N_SPECIAL = 5


def write_task(folder: Path, model: str, ids: np.ndarray) -> None:
    """`ids` are [step, sequence, token]."""
    write_json(folder / "model.json", model)
    np.save(folder / "ids.npy", ids)


def prepare(data: Path, size: Size, folder: Path) -> int:
    from tamil_text.streams import stream_lines

    lines = list(islice(stream_lines(data / "tamil" / "pmd.txt.xz"), 20_000))
    words = [word for line in lines for word in line.split()]
    commonest = Counter(words).most_common(VOCABULARY - N_SPECIAL)
    numbers = {word: number for number, (word, _) in enumerate(commonest, N_SPECIAL)}
    model, shape = {"small": ("small", (24, 32, 64)), "large": ("paper", (6, 8, 256))}[size]
    write_task(folder, model, np.resize([numbers[word] for word in words if word in numbers], shape))
    n_tokens = int(np.prod(shape))
    # A little more text than is trained on, since a twentieth of it is held out and validated on.
    n_lines = np.searchsorted(np.cumsum([len(line.split()) for line in lines]), 1.3 * n_tokens)
    (folder / "text.txt").write_text("\n".join(lines[:n_lines]), encoding="utf-8")
    settings = replace(SIZES[model], epochs=1, batch_size=shape[1], max_tokens=n_tokens)
    section = {"sources": [{"path": "text.txt"}], "pretraining": asdict(settings)}
    prepare_step(folder, {"tlmr": section}, after="tlmr_shards")
    return n_tokens


def _task(folder: Path) -> tuple[Any, Pretraining, list[Masked]]:
    ids, generator = np.load(folder / "ids.npy"), np.random.default_rng(0)
    settings = replace(SIZES[read_json(folder / "model.json")], batch_size=ids.shape[1], epochs=1)
    settings = replace(settings, decay="linear", warmup_share=0.0, validations_per_epoch=1)
    model = new_model(settings, np.bincount(ids.ravel(), minlength=VOCABULARY)).to(pick_device())
    return model, settings, [mask_tokens(batch, settings.mask_share, VOCABULARY, generator) for batch in ids]


def with_api(folder: Path) -> Outcome:
    model, settings, batches = _task(folder)
    loss = RowLoss(arrays=lambda batch: batch, mean=MaskedLoss(model, settings))
    run = partial(
        train, model, settings, label="pretraining", identity=0, batches=lambda _: batches, loss=loss
    )
    history, seconds = clocked(lambda: run(validate=lambda: {"validation_loss": 0}))
    return Outcome(seconds, f"mean loss {history[0]['train_loss']:.3f}")


def _of_saved(model: Path) -> str:
    record, vocabulary = read_json(model / "training.json"), read_json(model / "config.json")["vocab_size"]
    return f"{record['tokens']:,} tokens of a vocabulary of {vocabulary:,}"


def with_command(folder: Path) -> Outcome:
    ids = np.load(folder / "ids.npy")
    options = ["--size", read_json(folder / "model.json"), "--epochs", 1, "--batch-size", ids.shape[1]]
    options += ["--max-tokens", ids.size, "-o", folder / "model"]
    seconds = command("tlmr", "pretrain", folder / "text.txt", *options)[1]
    return Outcome(seconds, _of_saved(folder / "model"))


def with_dagster(folder: Path) -> Outcome:
    made, seconds = run_asset(folder, "tlmr_model")
    return Outcome(seconds, _of_saved(made / "model"))


def with_trainer(folder: Path, **options: object) -> Outcome:
    model, settings, batches = _task(folder)
    rows = []
    for batch in batches:
        labels = np.full_like(batch.inputs, -100)
        np.put_along_axis(labels, batch.positions, batch.labels, axis=1)
        rows += [{"input_ids": ids, "labels": row} for ids, row in zip(batch.inputs, labels, strict=True)]
    with tempfile.TemporaryDirectory() as output:
        arguments = arguments_for(settings, Path(output), train_sampling_strategy="sequential", **options)
        trainer = transformers.Trainer(model, transformers.TrainingArguments(**arguments), train_dataset=rows)
        seconds = clocked(lambda: run_quietly(trainer))[1]
    return Outcome(seconds, f"mean loss {trainer.state.log_history[-1]['train_loss']:.3f}")


JOB = Job(
    title="Pretrain TLMR",
    method=(
        "The training loop, on the same masked batches of Tamil words from the same weights: the `small` "
        "model on the small input, and the paper's model at 8 x 256 on the large one. The command and "
        "Dagster (`tlmr_model`) take as many steps on text, with the smaller vocabulary that it yields. "
        "They run from start to exit, with validation and saving, and the command also makes the tokenizer"
    ),
    unit="tokens",
    target=2,
    prepare=prepare,
    ours={"API": with_api, "command": with_command, "Dagster": with_dagster},
    peers={"Trainer, default": with_trainer},
)
