"""Fine-tuning an encoder on pairs, beside `Trainer`."""

import random
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import transformers
from inputs import prepare_step, run_asset

from job import Job, Outcome, Size, clocked, command
from paraphrase_models import FineTuning, fine_tune
from tamil_text.files import read_json, write_json
from trainers import arguments_for, run_quietly

ENCODER = "distilbert/distilbert-base-multilingual-cased"


def write_task(
    folder: Path, encoder: str, train: list, validation: list, epochs: int = 1, seed: int = 0
) -> None:
    task = {"encoder": encoder, "train": train, "validation": validation}
    write_json(folder / "task.json", task | {"settings": {"epochs": epochs, "seed": seed}})


def prepare(data: Path, size: Size, folder: Path) -> int:
    import polars as pl

    from tamil_compute.hub import fetch_model
    from tamil_text.tables import read_table, write_table

    table = read_table(data / "paraphrase" / "dpil-train.tsv", ["sentence1", "sentence2", "label"])
    rows = list(zip(table.texts("sentence1"), table.texts("sentence2"), table.labels("label"), strict=True))
    n = {"small": 48, "large": 192}[size]
    rows = random.Random(0).sample(rows, n + n // 12)
    write_task(folder, str(fetch_model(ENCODER).folder), rows[:n], rows[n:])
    frame = pl.DataFrame(rows, ["sentence1", "sentence2", "label"], orient="row")
    write_table(
        frame.with_columns(split=pl.Series(["train"] * n + ["dev"] * (n // 12))), folder / "pairs.csv"
    )
    parts = {"train": frame[:n], "validation": frame[n:-2], "test": frame[-2:]}
    for split, part in parts.items():
        write_table(part, folder / f"{split}.csv")
    section = {"model": str(fetch_model(ENCODER).folder), "training": {"recipe": "paper", "epochs": 1}}
    corpus = {"corpora.own.pool": [], "corpora.own.files": {split: f"{split}.csv" for split in parts}}
    prepare_step(folder, corpus | {"classifier": section}, after="english_pairs")
    return n


def _quality(history: list[dict[str, float]]) -> str:
    return f"training loss {history[-1]['train_loss']:.3f}"


def with_api(folder: Path) -> Outcome:
    task = read_json(folder / "task.json")
    settings = FineTuning(recipe="paper", **task["settings"])
    with tempfile.TemporaryDirectory() as output:
        history, seconds = clocked(
            lambda: fine_tune(task["encoder"], task["train"], task["validation"], output, settings)
        )
    return Outcome(seconds, _quality(history))


def with_command(folder: Path) -> Outcome:
    options = ["--model", read_json(folder / "task.json")["encoder"], "--epochs", 1, "--recipe", "paper"]
    seconds = command("paraphrase-models", "train", folder / "pairs.csv", *options, "-o", folder / "model")[1]
    return Outcome(seconds, _quality(read_json(folder / "model" / "training.json")["history"]))


def with_dagster(folder: Path) -> Outcome:
    seconds = run_asset(folder, "english_classifier")[1]
    [record] = (folder / "home").rglob("training.json")
    return Outcome(seconds, _quality(read_json(record)["history"]))


def train_with_trainer(
    task: dict, output: Path, **options: object
) -> tuple[transformers.Trainer, np.ndarray]:
    """The trainer, and its log-odds for the validation pairs."""
    settings = FineTuning(**task["settings"])
    transformers.set_seed(settings.seed)
    tokenizer = transformers.AutoTokenizer.from_pretrained(task["encoder"])
    model = transformers.AutoModelForSequenceClassification.from_pretrained(task["encoder"], dtype="float32")
    train, validation = (
        [
            {**tokenizer(a, b, truncation=True, max_length=settings.max_tokens), "label": label}
            for a, b, label in rows
        ]
        for rows in (task["train"], task["validation"])
    )
    arguments = transformers.TrainingArguments(
        **arguments_for(settings, output, logging_strategy="epoch", **options)
    )
    trainer = run_quietly(
        transformers.Trainer(model, arguments, train_dataset=train, processing_class=tokenizer)
    )
    logits = trainer.predict(validation).predictions
    trainer.save_model()
    return trainer, logits[:, 1] - logits[:, 0]


def with_trainer(folder: Path, **options: object) -> Outcome:
    with tempfile.TemporaryDirectory() as output:
        (trainer, _), seconds = clocked(
            lambda: train_with_trainer(read_json(folder / "task.json"), Path(output), **options)
        )
    return Outcome(seconds, f"training loss {trainer.state.log_history[-2]['loss']:.3f}")


JOB = Job(
    title="Fine-tune an encoder",
    method=(
        "DistilmBERT for one epoch on DPIL's pairs by the paper's recipe, from loading to the saved model. "
        "The command and Dagster (`english_classifier`) run from start to exit"
    ),
    unit="pairs",
    target=2,
    prepare=prepare,
    ours={"API": with_api, "command": with_command, "Dagster": with_dagster},
    peers={
        "Trainer, default": with_trainer,
        "Trainer, grouped by length": partial(with_trainer, train_sampling_strategy="group_by_length"),
    },
)
