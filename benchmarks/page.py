"""The recorded timings, and the page of the docs that is written from them."""

import os
import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

from job import Target
from tamil_text.command import markdown_table
from tamil_text.files import read_json, write_json

RESULTS = Path(__file__).with_name("timings.json")
PAGE = Path(__file__).parents[1] / "docs" / "performance.md"
MARK = "<!-- benchmarks/speed.py writes everything below this line. -->"

Result = dict[str, Any]


def hardware(device: str = "") -> str:
    import torch

    from tamil_compute.device import fast_dtype

    has_bf16 = fast_dtype(torch.device("cpu")) == torch.bfloat16
    cores = f"{os.cpu_count()} {platform.machine()} cores with {torch.backends.cpu.get_cpu_capability()}"
    libraries = ", ".join(f"{name} {version(name)}" for name in ("torch", "transformers"))
    return f"{device or cores + ' and bf16' * has_bf16}; {libraries}"


def _seconds(seconds: float | None) -> str:
    return "" if seconds is None else f"{seconds:.3g}" if seconds < 100 else f"{seconds:.0f}"


def rows_of(result: Result) -> list[dict[str, Any]]:
    api = next((run["seconds"] for run in result["runs"] if run["how"] == "API"), None)
    return [
        {"input": result["input"], "how": run["how"], "seconds": _seconds(run["seconds"])}
        | {"time over the API's": f"{run['seconds'] / api:.2f}x" if api and run["seconds"] else ""}
        | {"peak MB": run.get("peak_mb"), "quality": run.get("quality")}
        for run in result["runs"]
    ]


def _verdict(result: Result, target: Target) -> dict[str, str]:
    seconds = {run["how"]: run["seconds"] for run in result["runs"]}
    rivals = target.against or [run["how"] for run in result["runs"] if not run["ours"]]
    ours, figure = seconds[target.of], target.figure
    wanted = {
        "times": f"{figure:g}x",
        "overhead": f"under {figure:.0%} more",
        "seconds": f"under {figure:g} s",
    }
    row = {"job": result["title"], "input": result["input"], "ours": target.of, "against": ""}
    row["target"] = wanted[target.kind]
    # With a rival missing, the fastest one is not known.
    if not ours or not all(seconds[how] for how in rivals):
        return row | {"measured": "a run failed"}
    if target.kind == "seconds":
        measured, is_met = f"{ours:.2f} s", ours < figure
    else:
        row["against"] = min(rivals, key=seconds.__getitem__)
        theirs = seconds[row["against"]]
        if target.kind == "overhead":
            measured, is_met = f"{ours / theirs - 1:+.1%}", ours / theirs - 1 < figure
        else:
            measured, is_met = f"{theirs / ours:.2f}x", theirs / ours >= figure
    return row | {"measured": measured if is_met else f"{measured}, **missed**"}


def verdicts_of(result: Result) -> list[dict[str, str]]:
    if "verdicts" in result:  # scaling.py brings its own, and its own rows
        return result["verdicts"]
    given = result["target"]
    targets = [Target(**one) for one in given] if isinstance(given, list) else [Target(given)]
    return [_verdict(result, target) for target in targets]


def _table(results: list[Result]) -> str:
    """Without the columns that are empty throughout."""
    rows = [row for result in results for row in result.get("rows") or rows_of(result)]
    filled = {name for row in rows for name, value in row.items() if value}
    return markdown_table([{name: row[name] for name in row if name in filled} for row in rows])


def show(result: Result) -> None:
    verdicts = [f"{row['ours']}: {row['measured']} (target {row['target']})" for row in verdicts_of(result)]
    print(result["title"], _table([result]), *verdicts, "", sep="\n", flush=True)


def record(new: dict[str, Result]) -> None:
    """Keep results under DEVICE/JOB/SIZE, and write the page again."""
    results = (read_json(RESULTS) if RESULTS.exists() else {}) | new
    order = sorted(results, key=lambda key: (key.split("/")[:2], not key.endswith("small")))
    sections: dict[str, list[Result]] = {}
    for key in order:
        sections.setdefault(results[key]["title"], []).append(results[key])
    parts = ["## Targets", markdown_table([row for key in order for row in verdicts_of(results[key])])]
    for title, group in sections.items():
        machines = " and ".join(dict.fromkeys(result["hardware"] for result in group))
        parts += [f"## {title}", f"{group[-1]['method'].rstrip('.')}. Measured on {machines}.", _table(group)]
    write_json(RESULTS, {key: results[key] for key in order})
    introduction = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
    PAGE.write_text(introduction + MARK + "\n\n" + "\n\n".join(parts) + "\n", encoding="utf-8")
