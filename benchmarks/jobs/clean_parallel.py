"""Cleaning parallel text, beside OpusFilter."""

import json
import tempfile
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from inputs import prepare_step, run_for_facts
from peers import run_peer

from job import Job, Outcome, Size, clocked, command

SHARE = {"small": 0.15, "large": 0.7}  # of each corpus


def _write(pairs: Sequence[tuple[str, str]], stem: Path) -> None:
    for side, language in enumerate(("en", "ta")):
        lines = (" ".join(pair[side].splitlines()) + "\n" for pair in pairs)
        Path(f"{stem}.{language}").write_text("".join(lines), encoding="utf-8")


def prepare(data: Path, size: Size, folder: Path) -> int:
    from tamil_mt.cleaning import ParallelSource, read_parallel

    everything = []
    for path in sorted(data.glob("parallel/train-*")):
        source = ParallelSource(path=str(path))
        pairs = list(read_parallel(source))
        pairs = pairs[-int(SHARE[size] * len(pairs)) :]
        _write(pairs, folder / f"train-{source.name}")
        everything += pairs
    _write(everything, folder / "all")
    tests = (ParallelSource(path=str(path)) for path in sorted(data.glob("parallel/eval-*")))
    _write([pair for source in tests for pair in read_parallel(source)], folder / "test")
    corpora, [dev] = (
        [
            {"path": path.name, "tamil_path": f"{path.stem}.ta"}
            for path in sorted(folder.glob(f"{pattern}.en"))
        ]
        for pattern in ("train-*", "test")
    )
    section = {"enabled": True, "corpora": corpora, "dev": dev, "experiments": [], "cleaning.restore": False}
    prepare_step(folder, {"wmt20": section}, after="wmt_test_sets")
    return len(everything)


def _sources(folder: Path, pattern: str) -> list[str]:
    return [f"{path},{path.with_suffix('.ta')}" for path in sorted(folder.glob(f"{pattern}.en"))]


def api(folder: Path, restore: bool = False) -> Outcome:
    from tamil_mt.cleaning import Cleaning, ParallelSource, clean_parallel

    sources, tests = (list(map(ParallelSource.parse, _sources(folder, name))) for name in ("train-*", "test"))
    with tempfile.TemporaryDirectory() as output:
        reports, seconds = clocked(lambda: clean_parallel(sources, output, Cleaning(restore=restore), tests))
    return Outcome(seconds, f"{sum(report.kept for report in reports):,} kept")


def cli(folder: Path) -> Outcome:
    with tempfile.TemporaryDirectory() as output:
        options = ["--exclude", *_sources(folder, "test"), "--no-restore", "-o", output, "--json"]
        printed, seconds = command("tamil-mt", "clean", *_sources(folder, "train-*"), *options)
    return Outcome(seconds, f"{sum(report['kept'] for report in json.loads(printed)['corpora']):,} kept")


def dagster(folder: Path) -> Outcome:
    facts, seconds = run_for_facts(folder, "wmt_parallel_text")
    return Outcome(seconds, f"{facts['pairs']:,} kept")


def opusfilter(folder: Path, n_jobs: int) -> Outcome:
    done = run_peer("clean_with_opusfilter.py", ["opusfilter==3.3.1"], folder, n_jobs)
    return Outcome(done["seconds"], f"{done['kept']:,} kept")


JOB = Job(
    title="Clean parallel text",
    method=(
        "Twelve corpora as aligned files: normalising, length, script, broken letters, markup, length "
        "ratio, test sentences and duplicates. OpusFilter runs its own steps for each rule; its ratio is "
        "fixed, and its keys drop digits and vowel signs, so the counts differ a little. It has no "
        "truecaser, so restoring is off except in the row that says so. Ours also compares numbers and "
        "writes the rejected rows. Imports are off the clock except for the command and Dagster "
        "(`wmt_parallel_text`)."
    ),
    unit="pairs",
    target=2,
    prepare=prepare,
    ours={
        "API": api,
        "command": cli,
        "Dagster": dagster,
        "API, restoring too (the default)": partial(api, restore=True),
    },
    peers={
        "OpusFilter": partial(opusfilter, n_jobs=1),
        "OpusFilter, n_jobs=2": partial(opusfilter, n_jobs=2),
    },
)
