"""Cleaning a pretraining corpus, beside datatrove."""

import json
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

from inputs import prepare_step, run_for_facts
from peers import run_peer

from job import Job, Outcome, Size, clocked, command

LINES = {"small": 8_000, "large": 35_000}  # from each collection
PACKAGES = Path(__file__).parents[2] / "packages"


def prepare(data: Path, size: Size, folder: Path) -> int:
    from tamil_text.streams import stream_lines

    paths = sorted(data.glob("tamil/*.txt.xz"))
    lines = [line for path in paths for line in islice(stream_lines(path), LINES[size])]
    for shard in range(2):  # one for each of datatrove's tasks
        records = (json.dumps({"text": line}, ensure_ascii=False) + "\n" for line in lines[shard::2])
        (folder / f"{shard}.jsonl").write_text("".join(records), encoding="utf-8")
    tests = stream_lines(data / "parallel" / "eval-flores-devtest.tsv")
    (folder / "test.txt").write_text("\n".join(tests), encoding="utf-8")
    section = {"sources": [{"path": f"{shard}.jsonl"} for shard in range(2)], "exclude": ["test.txt"]}
    prepare_step(folder, {"tlmr": section}, after="english_pairs")
    return len(lines)


def api(folder: Path) -> Outcome:
    from tamil_text.streams import stream_lines
    from tlmr import clean_corpus

    sources, tests = sorted(folder.glob("*.jsonl")), stream_lines(folder / "test.txt")
    with tempfile.TemporaryDirectory() as scratch:
        reports, seconds = clocked(lambda: clean_corpus(sources, Path(scratch, "clean"), tests))
    return Outcome(seconds, f"{sum(report.lines_kept for report in reports):,} kept")


def cli(folder: Path) -> Outcome:
    with tempfile.TemporaryDirectory() as scratch:
        options = ["--exclude", folder / "test.txt", "-o", Path(scratch, "clean")]
        _, seconds = command("tlmr", "clean", *sorted(folder.glob("*.jsonl")), *options)
        kept = sum(path.read_bytes().count(b"\n") for path in Path(scratch, "clean").glob("*.txt"))
    return Outcome(seconds, f"{kept:,} kept")


def dagster(folder: Path) -> Outcome:
    facts, seconds = run_for_facts(folder, "tlmr_corpus")
    return Outcome(seconds, f"{sum(source['lines_kept'] for source in facts['sources']):,} kept")


def datatrove(folder: Path, tasks: int) -> Outcome:
    packages = ["datatrove==0.10.1", "orjson", "regex", "tokenizers", "xxhash<4"]
    sources = [PACKAGES / name / "src" for name in ("tamil-text", "tlmr-tokenizer-and-pretrain")]
    done = run_peer("clean_with_datatrove.py", packages, folder, tasks, sources=sources)
    return Outcome(done["seconds"], f"{done['kept']:,} kept")


JOB = Job(
    title="Clean a text corpus",
    method=(
        "News and books as JSONL, a paragraph a record: normalising, the line rules, test sentences and "
        "exact duplicates. datatrove calls our own rule functions from a filter, then runs its three stages "
        "of exact deduplication, uncompressed, so both keep as many lines. Imports are off the clock except "
        "for the command and Dagster (`tlmr_corpus`)."
    ),
    unit="lines",
    target=2,
    prepare=prepare,
    ours={"API": api, "command": cli, "Dagster": dagster},
    peers={"datatrove": partial(datatrove, tasks=1), "datatrove, 2 tasks": partial(datatrove, tasks=2)},
)
