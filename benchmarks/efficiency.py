"""Masked-LM measures beside a plain batched loop that hides the same tokens. Loading is left out.

uv run python benchmarks/efficiency.py TEST_SET MODEL... [--lines N]
"""

import math
from pathlib import Path
from typing import Any

import torch
import transformers
import typer

from efficiency_metrics import Masking
from efficiency_metrics.masking import choose_gaps
from efficiency_metrics.measuring import count_lines
from tamil_compute.hub import fetch_model
from tamil_compute.loading import load_model, load_tokenizer
from tamil_text import normalize
from tamil_text.tables import read_table
from timing import show, timed

MASKING = Masking(unit="tokens")
BATCH_SIZE = 16


@torch.inference_mode()
def plain_loop(model: Any, tokenizer: Any, lines: list[str]) -> tuple[float, float]:
    losses, hits = [], []
    for start in range(0, len(lines), BATCH_SIZE):
        batch = lines[start : start + BATCH_SIZE]
        inputs = tokenizer(batch, padding=True, return_tensors="pt")
        hidden = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
        offsets = tokenizer(batch, add_special_tokens=False, return_offsets_mapping=True)["offset_mapping"]
        for row, line in enumerate(batch):
            hidden[row, [1 + gap.tokens[0] for gap in choose_gaps(line, offsets[row], MASKING)]] = True
        truth = inputs["input_ids"][hidden]
        inputs["input_ids"][hidden] = tokenizer.mask_token_id
        logits = model(**inputs).logits[hidden]
        losses += torch.nn.functional.cross_entropy(logits, truth, reduction="none").tolist()
        hits += (logits.topk(5).indices == truth[:, None]).any(1).tolist()
    return sum(hits) / len(hits), math.exp(sum(losses) / len(losses))


def compare(name: str, text: list[str]) -> dict[str, Any]:
    files = fetch_model(name)
    model, tokenizer = load_model(transformers.AutoModelForMaskedLM, files)[0], load_tokenizer(files)
    plain_loop(model, tokenizer, text[:2])  # warm-up
    counts, ours = timed(lambda: count_lines(model, tokenizer, text, MASKING, name))
    (top5, perplexity), plain = timed(lambda: plain_loop(model, tokenizer, text))
    total = {
        key: sum(line[key] for line in counts)
        for key in ("in_top5", "nats", "tokens", "written", "written_tamil")
    }
    return {
        "model": files.name,
        "lines/s": len(text) / ours,
        "plain loop": len(text) / plain,
        "ratio": plain / ours,
        "top-5 (plain)": f"{total['in_top5'] / total['tokens']:.3f} ({top5:.3f})",
        "perplexity (plain)": f"{math.exp(total['nats'] / total['tokens']):.2f} ({perplexity:.2f})",
        "purity": total["written_tamil"] / total["written"],
    }


def main(test_set: Path, models: list[str], lines: int = 200) -> None:
    text = [normalize(line) for line in read_table(test_set, ["ta"]).texts("ta")[:lines]]
    show(
        f"{len(text)} lines of {test_set.name}, single tokens hidden",
        [compare(name, text) for name in models],
    )


if __name__ == "__main__":
    typer.run(main)
