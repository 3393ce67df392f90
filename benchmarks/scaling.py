"""Time and peak memory at the usual size and at ten times, for docs/performance.md.

uv run python benchmarks/scaling.py DATA [--parts pairs,words] [--share 0.1] [--no-record]
"""

import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer
from at_scale import pairs, words
from isolation import Finished, in_new_process

from page import Result, hardware, record, show

PARTS = {"pairs": pairs, "words": words}
GROWTH, NOISE = 10, 1.1


def _timed(step: Callable[[Path], object], folder: Path, clock: Callable[[], float]) -> float:
    started = clock()
    step(folder)
    return clock() - started


def _must(done: Finished) -> Finished:
    if done.error:
        sys.exit(f"error: {done.error}")
    return done


def _measure(
    part: str, data: Path, share: float, times: int, clock: Callable[[], float]
) -> tuple[int, dict[str, Finished]]:
    with tempfile.TemporaryDirectory() as scratch:
        units = _must(in_new_process(PARTS[part].prepare, data, share, times, Path(scratch))).value
        steps = {}
        for name, step in PARTS[part].STEPS.items():
            done = steps[name] = _must(in_new_process(_timed, step, Path(scratch), clock))
            print(
                f"{units:,} {part}, {name}: {done.value:.1f} s, {done.peak_mb} MB",
                file=sys.stderr,
                flush=True,
            )
    total = Finished(sum(done.value for done in steps.values()), max(done.peak_mb for done in steps.values()))
    return units, steps | {"all": total}


def _result(part: str, data: Path, share: float, clock: Callable[[], float]) -> Result:
    (n_usual, usual), (n_large, large) = (_measure(part, data, share, times, clock) for times in (1, GROWTH))
    rows = [
        {"step": name}
        | {
            f"seconds, {n_usual:,} {part}": f"{usual[name].value:.1f}",
            f"seconds, {n_large:,}": f"{large[name].value:.1f}",
        }
        | {f"peak MB, {n_usual:,}": usual[name].peak_mb, f"peak MB, {n_large:,}": large[name].peak_mb}
        for name in usual
    ]
    growth = {
        "time": large["all"].value / usual["all"].value,
        "memory": large["all"].peak_mb / usual["all"].peak_mb,
    }
    title = f"Ten times the {part}"
    verdicts = [
        {"job": title, "input": f"{n_large:,} {part}", "ours": what, "against": f"{n_usual:,} {part}"}
        | {
            "target": "10x at most, within a tenth",
            "measured": f"{times:.1f}x" + ", **missed**" * (times > GROWTH * NOISE),
        }
        for what, times in growth.items()
    ]
    return {
        "title": title,
        "method": PARTS[part].METHOD,
        "hardware": _must(in_new_process(hardware)).value,  # it imports torch, which later peaks would count
        "rows": rows,
        "verdicts": verdicts,
    }


def main(
    data: Path,
    parts: str = ",".join(PARTS),
    share: Annotated[float, typer.Option(min=0, max=1, help="Of the full sizes.")] = 1,
    cpu_seconds: Annotated[bool, typer.Option(help="For a busy machine; never recorded.")] = False,
    record_: Annotated[bool, typer.Option("--record/--no-record")] = True,
) -> None:
    if unknown := set(parts.split(",")) - set(PARTS):
        raise typer.BadParameter(f"there is no part {min(unknown)!r}")
    for part in parts.split(","):
        result = _result(part, data.resolve(), share, time.process_time if cpu_seconds else time.perf_counter)
        show(result)
        if record_ and not cpu_seconds:
            record({f"scaling/{part}": result})


if __name__ == "__main__":
    typer.run(main)
