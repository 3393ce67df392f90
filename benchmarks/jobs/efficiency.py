"""Masked-LM measures, beside a plain batched loop that hides the same tokens."""

import json
import math
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from inputs import convert_labse, run_asset, sentences, write_as_pairs, write_columns, write_profile

from efficiency_metrics import Masking
from job import Job, Outcome, Size, clocked, command
from tamil_text.files import read_json

MODEL = "google-bert/bert-base-multilingual-cased"
MASKING = Masking(unit="tokens")
LINES = {"small": 8, "large": 100}


def prepare(data: Path, size: Size, folder: Path) -> int:
    english, tamil = sentences(data, LINES[size])
    (folder / "text.txt").write_text("\n".join(tamil), encoding="utf-8")
    # Table 5 comes after a benchmark, so one of a few pairs is made first.
    write_columns(folder / "translations.parquet", en=english, ta=tamil)
    write_as_pairs(folder, english[:6])
    section = {"models": [MODEL], "text": "text.txt", "masking.unit": MASKING.unit}
    write_profile(folder, folder / "translations.parquet", {f"efficiency.{k}": v for k, v in section.items()})
    convert_labse()
    run_asset(folder, "masked_lm_text")
    return len(tamil)


def _quality(top5: float, perplexity: float) -> str:
    return f"top-5 {top5:.1%}, perplexity {perplexity:.2f}"


def _of_figures(figures: list[dict[str, Any]]) -> str:
    values = {figure["metric"]: figure["value"] for figure in figures}
    return _quality(values["top5_accuracy"], values["perplexity"])


def _load(folder: Path) -> tuple[Any, Any, list[str]]:
    import transformers

    from tamil_compute.hub import fetch_model
    from tamil_compute.loading import load_model, load_tokenizer

    files = fetch_model(MODEL)
    model, tokenizer = load_model(transformers.AutoModelForMaskedLM, files)[0], load_tokenizer(files)
    model(**tokenizer("warm-up", return_tensors="pt"))
    return model, tokenizer, (folder / "text.txt").read_text(encoding="utf-8").splitlines()


def api(folder: Path) -> Outcome:
    from efficiency_metrics.measuring import count_lines

    loaded = _load(folder)
    counts, seconds = clocked(lambda: count_lines(*loaded, MASKING, MODEL))
    hits, nats, n = (sum(line[key] for line in counts) for key in ("in_top5", "nats", "tokens"))
    return Outcome(seconds, _quality(hits / n, math.exp(nats / n)))


def cli(folder: Path) -> Outcome:
    options = ["--text", folder / "text.txt", "--mask", MASKING.unit, "--json"]
    printed, seconds = command("efficiency-metrics", "score", MODEL, *options)
    return Outcome(seconds, _of_figures(json.loads(printed)))


def dagster(folder: Path) -> Outcome:
    made, seconds = run_asset(folder, "table_5")
    return Outcome(seconds, _of_figures(read_json(made / "figures.json")))


def plain_loop(folder: Path, batch_size: int, tuned: bool) -> Outcome:
    import torch

    from efficiency_metrics.masking import choose_gaps
    from tamil_compute.device import mixed_precision

    model, tokenizer, lines = _load(folder)

    @torch.inference_mode()
    def measure() -> str:
        ordered = sorted(lines, key=lambda line: len(tokenizer.tokenize(line))) if tuned else lines
        losses, hits = [], []
        for start in range(0, len(ordered), batch_size):
            batch = ordered[start : start + batch_size]
            inputs = tokenizer(batch, padding=True, return_tensors="pt")
            hidden = torch.zeros_like(inputs["input_ids"], dtype=torch.bool)
            offsets = tokenizer(batch, add_special_tokens=False, return_offsets_mapping=True)[
                "offset_mapping"
            ]
            for row, line in enumerate(batch):
                hidden[row, [1 + gap.tokens[0] for gap in choose_gaps(line, offsets[row], MASKING)]] = True
            truth = inputs["input_ids"][hidden]
            inputs["input_ids"][hidden] = tokenizer.mask_token_id
            with mixed_precision(model.device) if tuned else nullcontext():
                logits = model(**inputs).logits[hidden].float()
            losses += torch.nn.functional.cross_entropy(logits, truth, reduction="none").tolist()
            known = truth != tokenizer.unk_token_id
            hits += ((logits.topk(5).indices == truth[:, None]).any(1) & known).tolist()
        return _quality(sum(hits) / len(hits), math.exp(sum(losses) / len(losses)))

    quality, seconds = clocked(measure)
    return Outcome(seconds, quality)


JOB = Job(
    title="Efficiency measures",
    method=(
        "mBERT on the Tamil of FLORES devtest, with the same single tokens hidden for all. The clocks of "
        "the API and the loops leave out imports and loading. Those of `efficiency-metrics score` and of "
        "Dagster (`table_5`, with the steps before it done) run from start to exit, and include the "
        "intervals. The sorted loop also has our precision: bf16 where the cores have it"
    ),
    unit="lines",
    target=2,
    prepare=prepare,
    ours={"API": api, "command": cli, "Dagster": dagster},
    peers={
        "plain loop, batches of 16": partial(plain_loop, batch_size=16, tuned=False),
        "plain loop, sorted batches of 8": partial(plain_loop, batch_size=8, tuned=True),
    },
)
