"""The training jobs at the papers' sizes, timed over their steps once warm."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers

from job import Contender
from jobs import fine_tuning, pretraining, translator_training
from on_gpu import inputs
from trainers import StepClock

WARM = "Random weights and made-up text. The time is for all steps at the pace of the last two thirds"


def _timed(write: Callable[[Path], None], contenders: dict[str, Contender]) -> list[dict[str, Any]]:
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        write(Path(folder))
        for how, contender in contenders.items():
            torch.cuda.empty_cache()
            torch.cuda.reset_peak_memory_stats()
            with StepClock().running() as clock:
                outcome = contender(Path(folder))
            run = {"how": how, "ours": how == "API", "seconds": clock.seconds_when_warm()}
            quality = f"{outcome.quality}; {outcome.seconds:.0f} s with start-up"
            runs.append(run | {"quality": quality, "peak_mb": torch.cuda.max_memory_allocated() // 2**20})
    return runs


def fine_tune(n_pairs: int = 8000) -> Iterator[tuple[str, dict[str, Any]]]:
    def write(folder: Path) -> None:
        config = transformers.BertConfig(vocab_size=197_285, pad_token_id=1)
        rows = inputs.labelled(n_pairs + 64, 20_000, 30)
        fine_tuning.write_task(
            folder, inputs.save_encoder(config, 20_000, folder / "encoder", "cuda"), rows[64:], rows[:64]
        )

    runs = _timed(write, {"API": fine_tuning.with_api, "Trainer, bf16": fine_tuning.with_trainer})
    method = f"MuRIL's shape, batch 16, 60 tokens a pair on average. {WARM}"
    yield (
        "fine_tuning",
        {
            "title": "Fine-tune an encoder",
            "method": method,
            "target": 4,
            "input": f"{n_pairs:,} pairs",
            "runs": runs,
        },
    )


def pretrain(n_steps: int = 30) -> Iterator[tuple[str, dict[str, Any]]]:
    ids = inputs.zipf(np.random.default_rng(0), 31_000, (n_steps, 128, 256)) + pretraining.N_SPECIAL
    contenders = {
        "API": pretraining.with_api,
        "Trainer, bf16": pretraining.with_trainer,
        "Trainer, bf16, compiled": partial(pretraining.with_trainer, torch_compile=True),
        "Trainer, with the paper's checkpointing": partial(
            pretraining.with_trainer, gradient_checkpointing=True
        ),
    }
    runs = _timed(lambda folder: pretraining.write_task(folder, "paper", ids), contenders)
    method = f"The paper's model at 128 x 256. {WARM}"
    yield (
        "pretraining",
        {
            "title": "Pretrain TLMR",
            "method": method,
            "target": 2.5,
            "input": f"{ids.size:,} tokens",
            "runs": runs,
        },
    )


def train_translator(n_pairs: int = 16_000) -> Iterator[tuple[str, dict[str, Any]]]:
    job, pairs = translator_training.JOB, inputs.parallel(n_pairs + 200, 2000, 24)
    contenders = {"API": job.ours["API"]} | job.peers
    runs = _timed(lambda folder: translator_training.write_task(folder, pairs, n_pairs), contenders)
    method = f"The WMT20 paper's Transformer, with AdamW and batches of 4,000 target tokens. {WARM}"
    yield (
        "translator_training",
        {"title": job.title, "method": method, "target": 3, "input": f"{n_pairs:,} pairs", "runs": runs},
    )
