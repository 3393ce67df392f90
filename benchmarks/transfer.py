"""Does pretraining help? Fine-tuning from a checkpoint and from random weights of the same shape.

uv run python benchmarks/transfer.py ENCODER TRAINING_PAIRS TEST_PAIRS

Each start gets the learning rate that does best on validation pairs; the test pairs choose nothing.
"""

from pathlib import Path
from statistics import fmean

import torch
import transformers
import typer

import paraphrase_models as models
from paraphrase_models.corpora import load_for_training
from paraphrase_models.sources import read_labelled
from tamil_compute.loading import save_model
from timing import empty_cache, show

RATES = (1e-4, 4e-4)


def main(encoder: Path, training: Path, test: Path, seeds: int = 3) -> None:
    pairs = load_for_training(training)
    examples, validation = models.examples(pairs, "train"), models.examples(pairs, "validation")
    held_out = read_labelled(test)
    rows = []
    with empty_cache() as scratch:
        torch.manual_seed(0)
        blank = transformers.AutoModel.from_config(transformers.AutoConfig.from_pretrained(encoder))
        save_model(blank, transformers.AutoTokenizer.from_pretrained(encoder), scratch / "random")
        for name, start in [("pretrained", encoder), ("random", scratch / "random")]:

            def run(rate: float, seed: int, name: str = name, start: Path = start) -> float:
                settings = models.FineTuning(learning_rate=rate, warmup_share=0.1, seed=seed)
                history = models.fine_tune(
                    start, examples, validation, scratch / f"{name}-{rate}-{seed}", settings
                )
                return min(record["validation_loss"] for record in history)

            rate = min(RATES, key=lambda rate, run=run: run(rate, 0))
            figures = []
            for seed in range(seeds):
                if seed:
                    run(rate, seed)
                classifier = models.PairClassifier(scratch / f"{name}-{rate}-{seed}")
                found = classifier.probabilities(held_out.select("sentence1", "sentence2").rows())
                figures.append(
                    {f.metric: f.value for f in models.classification_metrics(list(held_out["label"]), found)}
                )
            by_seed = ", ".join(f"{one['accuracy']:.3f}" for one in figures)
            means = {metric: fmean(one[metric] for one in figures) for metric in ("accuracy", "auc")}
            rows.append({"start": name, "learning rate": rate} | means | {"accuracy by seed": by_seed})
    show(f"{len(examples)} training pairs, {held_out.height} test pairs", rows)


if __name__ == "__main__":
    typer.run(main)
