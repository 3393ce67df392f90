"""Pretraining beside `Trainer`, from the same weights on the same masked batches.

uv run --group benchmarks python benchmarks/pretraining.py SHARDS [--size small] [--steps N] [--batch-size N]

`Trainer` uses the paper's gradient checkpointing on a GPU. On a CPU it runs without, which is faster.
"""

import copy
import time
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
import typer

from tamil_compute.device import fast_dtype, pick_device
from tamil_compute.training import train
from timing import empty_cache, show, timed
from tlmr.pretraining.forward import MaskedLoss
from tlmr.pretraining.masking import Masked, mask_tokens
from tlmr.pretraining.model import new_model
from tlmr.pretraining.settings import SIZES, Pretraining
from tlmr.pretraining.shards import PackedSequences

CLS_ID = 1
WARM_UP_STEPS = 2  # left out of the speed, with any compilation


def with_trainer(
    model: Any, settings: Pretraining, batches: list[Masked], folder: Path
) -> tuple[list[float], list[float]]:
    rows, clock = [], []
    for batch in batches:
        labels = np.full_like(batch.inputs, -100)
        np.put_along_axis(labels, batch.positions, batch.labels, axis=1)
        rows += [{"input_ids": ids, "labels": row} for ids, row in zip(batch.inputs, labels, strict=True)]

    class Clock(transformers.TrainerCallback):
        def on_step_begin(self, *_: Any, **__: Any) -> None:
            clock.append(time.perf_counter())

    arguments = transformers.TrainingArguments(
        str(folder),
        per_device_train_batch_size=settings.batch_size,
        num_train_epochs=1,
        learning_rate=settings.learning_rate,
        train_sampling_strategy="sequential",
        bf16=fast_dtype(model.device) == torch.bfloat16,
        use_cpu=model.device.type == "cpu",
        gradient_checkpointing=model.device.type == "cuda",
        logging_steps=1,
        save_strategy="no",
        report_to="none",
    )
    trainer = transformers.Trainer(model, arguments, train_dataset=rows, callbacks=[Clock()])
    for noisy in (transformers.PrinterCallback, transformers.ProgressCallback):
        trainer.remove_callback(noisy)
    trainer.train()
    return [entry["loss"] for entry in trainer.state.log_history if "loss" in entry], clock


def with_tlmr(model: Any, settings: Pretraining, batches: list[Masked]) -> tuple[list[float], list[float]]:
    masked_loss, losses, clock = MaskedLoss(model, settings), [], []

    def loss(batch: Masked) -> torch.Tensor:
        timed(lambda: None)  # waits for the GPU
        clock.append(time.perf_counter())
        losses.append(masked_loss(batch))
        return losses[-1]

    train(
        model,
        settings,
        label="tlmr",
        identity=0,
        batches=lambda _: batches,
        loss=loss,
        validate=lambda: {"validation_loss": 0},
    )
    return [one.item() for one in losses], clock


def main(shards: Path, size: str = "paper", steps: int = 40, batch_size: int | None = None) -> None:
    settings = replace(SIZES[size], epochs=1, decay="linear", warmup_share=0.0, validations_per_epoch=1)
    settings = replace(settings, batch_size=batch_size or settings.batch_size)
    sequences = PackedSequences(shards, settings.sequence_tokens, CLS_ID)
    generator = np.random.default_rng(0)
    batches = [
        mask_tokens(sequences.take(rows), settings.mask_share, len(sequences.token_counts), generator)
        for rows in generator.integers(len(sequences), size=(steps, settings.batch_size))
    ]
    model = new_model(settings, sequences.token_counts).to(pick_device())
    with empty_cache() as scratch:
        runs = {
            "tlmr": with_tlmr(copy.deepcopy(model), settings, batches),
            "Trainer": with_trainer(model, settings, batches, scratch),
        }
    rows = []
    for how, (losses, clock) in runs.items():
        speed = batches[0].inputs.size / np.diff(clock[WARM_UP_STEPS:]).mean()
        quarters = {
            f"loss, quarter {n}": f"{part.mean():.3f}"
            for n, part in enumerate(np.array_split(np.array(losses), 4), 1)
        }
        rows.append({"how": how, "tokens/s": speed} | quarters)
    title = f"The {size} model, {steps} steps of {settings.batch_size} x {settings.sequence_tokens}"
    show(f"{title}: {rows[0]['tokens/s'] / rows[1]['tokens/s']:.2f}x", rows)


if __name__ == "__main__":
    typer.run(main)
