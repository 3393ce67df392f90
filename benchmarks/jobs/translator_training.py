"""Training the WMT20 paper's Transformer, beside `Seq2SeqTrainer` on the same model."""

import json
import random
import tempfile
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import transformers
from inputs import prepare_step, run_for_facts, write_columns

from job import Job, Outcome, Size, clocked, command
from tamil_mt import train_translator
from tamil_mt.segmentation import Segmenter, train_segmenter
from tamil_mt.training.network import new_model
from tamil_mt.training.settings import PaperTraining
from tamil_text.files import read_json, write_json
from trainers import arguments_for, run_quietly

SETTINGS = PaperTraining(epochs=1, decay="linear", warmup_share=0.3, dropout=0.1)
N_HELD_OUT = 32


def write_task(folder: Path, pairs: list, n_pairs: int) -> None:
    train_segmenter(*zip(*pairs[:20_000], strict=True), folder / "segmenter", SETTINGS.segmentation)
    cutter = Segmenter(folder / "segmenter")
    lengths = map(
        max,
        *(map(len, cutter.encode([row[n] for row in pairs], side)) for n, side in enumerate(["en", "ta"])),
    )
    fitting = [row for row, length in zip(pairs, lengths, strict=True) if length <= SETTINGS.max_tokens - 2]
    write_json(folder / "pairs.json", fitting[: n_pairs + N_HELD_OUT])


def prepare(data: Path, size: Size, folder: Path) -> int:
    from tamil_text.tables import PARALLEL_COLUMNS, read_table

    table = read_table(data / "parallel" / "train-samanantar.tsv.xz", PARALLEL_COLUMNS)
    n_pairs = {"small": 200, "large": 600}[size]
    write_task(
        folder,
        random.Random(0).sample(list(zip(table.texts("en"), table.texts("ta"), strict=True)), 10_000),
        n_pairs,
    )
    pairs = read_json(folder / "pairs.json")
    for name, part in [("held-out", pairs[:N_HELD_OUT]), ("learned", pairs[N_HELD_OUT:])]:
        write_columns(folder / f"{name}.parquet", en=[en for en, _ in part], ta=[ta for _, ta in part])
    settings = {"parallel_text": ["learned.parquet"], "translator.model": "trained"}
    prepare_step(folder, settings | {"translator.training": asdict(SETTINGS)}, after="parallel_text")
    return n_pairs


def with_api(folder: Path) -> Outcome:
    pairs = read_json(folder / "pairs.json")
    with tempfile.TemporaryDirectory() as output:
        run = partial(train_translator, pairs[N_HELD_OUT:], output, SETTINGS, validation=pairs[:N_HELD_OUT])
        history, seconds = clocked(lambda: run(segmenter=folder / "segmenter"))
    return Outcome(seconds, f"held-out loss {history[-1]['validation_loss']:.2f}")


def with_command(folder: Path) -> Outcome:
    options = ["--paper", "--epochs", 1, "--dropout", SETTINGS.dropout, "-o", folder / "model", "--json"]
    files = [folder / "learned.parquet", "--validation", folder / "held-out.parquet"]
    printed, seconds = command("tamil-mt", "train", *files, *options)
    return Outcome(seconds, f"held-out loss {json.loads(printed)['history'][-1]['validation_loss']:.2f}")


def with_dagster(folder: Path) -> Outcome:
    facts, seconds = run_for_facts(folder, "translator")
    return Outcome(seconds, f"held-out loss {facts['validation_loss']:.2f}")


def _train_with_trainer(folder: Path, output: Path, **options: object) -> float:
    cutter, pairs = Segmenter(folder / "segmenter"), read_json(folder / "pairs.json")
    model = new_model(SETTINGS, cutter.vocab_size)
    sources, targets = (
        [[cutter.language_ids[side], *ids, 2] for ids in cutter.encode([row[n] for row in pairs], side)]
        for n, side in enumerate(["en", "ta"])
    )
    rows = [{"input_ids": source, "labels": target} for source, target in zip(sources, targets, strict=True)]
    batch_size = round(SETTINGS.batch_tokens * len(targets) / sum(map(len, targets)))
    arguments = arguments_for(replace(SETTINGS, batch_size=batch_size), output, **options)
    pad = transformers.DataCollatorForSeq2Seq(
        transformers.AutoTokenizer.from_pretrained(folder / "segmenter")
    )

    def collate(batch: list[dict]) -> dict:
        inputs = pad(batch)
        # With label smoothing the trainer keeps the labels from the model, which then cannot shift them.
        shifted = inputs["labels"].roll(1, 1).clamp(min=1)
        shifted[:, 0] = model.config.decoder_start_token_id
        return {**inputs, "decoder_input_ids": shifted}

    trainer = transformers.Seq2SeqTrainer(
        model,
        transformers.Seq2SeqTrainingArguments(**arguments, label_smoothing_factor=SETTINGS.label_smoothing),
        collate,
        train_dataset=rows[N_HELD_OUT:],
    )
    run_quietly(trainer).save_model()
    held_out = {name: tensor.to(model.device) for name, tensor in collate(rows[:N_HELD_OUT]).items()}
    held_out["labels"][:, 0] = -100  # the language token is given
    return model.eval()(**held_out).loss.item()


def with_trainer(folder: Path, **options: object) -> Outcome:
    with tempfile.TemporaryDirectory() as output:
        loss, seconds = clocked(lambda: _train_with_trainer(folder, Path(output), **options))
    return Outcome(seconds, f"held-out loss {loss:.2f}")


JOB = Job(
    title="Train a translator",
    method=(
        "The WMT20 paper's Transformer for one epoch on Samanantar's pairs, with AdamW, dropout 0.1 and "
        "batches of 4,000 target tokens on average, from the segmenter to the saved model. The command "
        "and Dagster (`translator`) run from start to exit, and first learn a vocabulary from these few "
        "pairs, so their losses are of other tokens"
    ),
    unit="pairs",
    target=2,
    prepare=prepare,
    ours={"API": with_api, "command": with_command, "Dagster": with_dagster},
    peers={
        "Seq2SeqTrainer, default": with_trainer,
        "Seq2SeqTrainer, grouped by length": partial(with_trainer, train_sampling_strategy="group_by_length"),
    },
)
