"""Does pretraining help? Fine-tuning from a checkpoint and from random weights of the same shape.

uv run python benchmarks/transfer.py paraphrase ENCODER TRAINING_PAIRS TEST_PAIRS
uv run python benchmarks/transfer.py tagging ENCODER TRAIN.conllu DEV.conllu TEST.conllu

Each start gets the learning rate with the lowest validation loss; the test data chooses nothing.
"""

from collections.abc import Callable
from pathlib import Path
from statistics import fmean

import torch
import transformers
import typer
from torch.nn.functional import cross_entropy

import paraphrase_models as models
from paraphrase_models.corpora import load_for_training
from paraphrase_models.sources import read_labelled
from tamil_compute.batching import pad, shuffled_batches
from tamil_compute.device import pick_device
from tamil_compute.loading import padded_inputs, save_model
from tamil_compute.schedule import Schedule
from tamil_compute.training import History, train
from timing import empty_cache, show

app = typer.Typer()
SEEDS = 3
UNLABELLED = -100

# From a starting model, a learning rate, a seed and a new folder, to the history and the test accuracy.
Task = Callable[[Path, float, int, Path], tuple[History, float]]


def compare(title: str, encoder: Path, task: Task, rates: list[float]) -> None:
    rows = []
    with empty_cache() as scratch:
        torch.manual_seed(0)
        blank = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(encoder))
        save_model(blank, transformers.AutoTokenizer.from_pretrained(encoder), scratch / "random")
        for name, start in [("pretrained", encoder), ("random", scratch / "random")]:
            tried = {rate: task(start, rate, 0, scratch / f"{name}-{rate}") for rate in rates}
            losses = {rate: min(record["validation_loss"] for record in tried[rate][0]) for rate in rates}
            rate = min(losses, key=losses.__getitem__)
            runs = [
                tried[rate],
                *(task(start, rate, seed, scratch / f"{name}-{seed}") for seed in range(1, SEEDS)),
            ]
            by_seed = ", ".join(f"{accuracy:.3f}" for _, accuracy in runs)
            rows.append(
                {
                    "start": name,
                    "learning rate": rate,
                    "accuracy": fmean(a for _, a in runs),
                    "by seed": by_seed,
                }
            )
    show(title, rows)


@app.command()
def paraphrase(encoder: Path, training: Path, test: Path) -> None:
    pairs, held_out = load_for_training(training), read_labelled(test)
    examples, validation = models.examples(pairs, "train"), models.examples(pairs, "validation")

    def task(start: Path, rate: float, seed: int, folder: Path) -> tuple[History, float]:
        settings = models.FineTuning(learning_rate=rate, warmup_share=0.1, seed=seed)
        history = models.fine_tune(start, examples, validation, folder, settings)
        found = models.PairClassifier(folder).probabilities(held_out.select("sentence1", "sentence2").rows())
        return history, fmean((p >= 0.5) == label for p, label in zip(found, held_out["label"], strict=True))

    compare(f"{len(examples)} training pairs, {held_out.height} test pairs", encoder, task, [1e-4, 4e-4])


def read_treebank(path: Path) -> list[list[tuple[str, str]]]:
    """Each sentence's words with their part of speech."""
    blocks = (
        [line.split("\t") for line in block.splitlines()]
        for block in path.read_text("utf-8").strip().split("\n\n")
    )
    return [[(cells[1], cells[3]) for cells in block if cells[0].isdigit()] for block in blocks]


@app.command()
def tagging(encoder: Path, training: Path, validation: Path, test: Path) -> None:
    treebanks = [read_treebank(path) for path in (training, validation, test)]
    tags = sorted({tag for treebank in treebanks for sentence in treebank for _, tag in sentence})
    tokenizer = transformers.AutoTokenizer.from_pretrained(encoder)

    def encode(sentence: list[tuple[str, str]]) -> tuple[list[int], list[int]]:
        ids, labels = [tokenizer.cls_token_id], [UNLABELLED]
        for word, tag in sentence:  # a word's last token carries its tag, as its ending does
            pieces = tokenizer(word, add_special_tokens=False)["input_ids"]
            ids, labels = ids + pieces, labels + [UNLABELLED] * (len(pieces) - 1) + [tags.index(tag)]
        return ids, labels

    learned, held_out, tested = ([encode(sentence) for sentence in treebank] for treebank in treebanks)

    def task(start: Path, rate: float, seed: int, folder: Path) -> tuple[History, float]:
        torch.manual_seed(seed)
        model = transformers.AutoModelForTokenClassification.from_pretrained(start, num_labels=len(tags))
        model.to(pick_device())

        def guesses(sentences: list[tuple[list[int], list[int]]]) -> tuple[torch.Tensor, torch.Tensor]:
            ids, labels = zip(*sentences, strict=True)
            truth = torch.from_numpy(pad(labels, UNLABELLED)).to(model.device)
            logits = model(**padded_inputs(ids, tokenizer.pad_token_id, model.device)).logits
            return logits[truth != UNLABELLED], truth[truth != UNLABELLED]

        history = train(
            model,
            Schedule(epochs=6, learning_rate=rate, warmup_share=0.1, seed=seed),
            label="tagging",
            identity=folder,
            batches=lambda epoch: shuffled_batches([len(ids) for ids, _ in learned], 16, f"{seed}/{epoch}"),
            loss=lambda rows: cross_entropy(*guesses([learned[row] for row in rows])),
            validate=lambda: {"validation_loss": cross_entropy(*guesses(held_out)).item()},
        )
        logits, truth = guesses(tested)
        return history, (logits.argmax(1) == truth).float().mean().item()

    compare(
        f"Parts of speech: {len(learned)} training sentences, {len(tested)} test",
        encoder,
        task,
        [4e-4, 1e-3, 3e-3],
    )


if __name__ == "__main__":
    app()
