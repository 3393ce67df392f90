"""What the timed jobs share: their sentences, their translator, and a profile to run through Dagster."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from job import command

if TYPE_CHECKING:
    import polars as pl

LABSE = "sentence-transformers/LaBSE"


def small_translator(data: Path) -> Path:
    return data.parent / "models" / "en-ta-small"


def sentences(data: Path, n: int, test_set: str = "flores-devtest") -> tuple[list[str], list[str]]:
    """English and Tamil, spread evenly over a test set."""
    from tamil_text import normalize
    from tamil_text.tables import PARALLEL_COLUMNS, read_table

    table = read_table(data / "parallel" / f"eval-{test_set}.tsv", PARALLEL_COLUMNS)
    english, tamil = (list(map(normalize, table.texts(side))) for side in ("en", "ta"))
    step = len(english) // n
    return english[::step][:n], tamil[::step][:n]


def write_columns(path: Path, **columns: Sequence[object]) -> None:
    import polars as pl

    pl.DataFrame(columns).write_parquet(path)


def write_as_pairs(folder: Path, english: list[str]) -> None:
    """Dagster's steps take labelled pairs, so the first half of the sentences is paired with the second."""
    half = len(english) // 2
    write_columns(
        folder / "pairs.parquet", sentence1=english[:half], sentence2=english[half:], label=[1] * half
    )


def write_profile(folder: Path, translator: Path, settings: dict[str, object] | None = None) -> None:
    """The folder's pairs, with nothing repaired, and no classifier or encoder."""
    usual = {
        "corpora.own.pool": ["pairs.parquet"],
        "translator.model": str(translator),
        "scorer.model": LABSE,
    }
    usual |= {"extends": "", "repair.enabled": False}
    lines = (f"{key} = {_toml(value)}\n" for key, value in (usual | (settings or {})).items())
    (folder / "profile.toml").write_text("".join(lines), encoding="utf-8")


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {_toml(one)}" for key, one in value.items() if one is not None) + "}"
    return f"[{', '.join(map(_toml, value))}]" if isinstance(value, list) else json.dumps(value)


def prepare_step(folder: Path, settings: dict[str, object], after: str) -> None:
    """For a step that needs no translator: its profile, with the assets in `after` done off the clock."""
    write_as_pairs(folder, ["A sentence.", "Another one."])
    write_profile(folder, Path("unused/translator"), settings)
    run_asset(folder, after)


def run_asset(folder: Path, asset: str) -> tuple[Path, float]:
    """The asset's folder, and the time of `tamilbench run` from start to exit."""
    options = ["--profile", folder / "profile.toml", "--home", folder / "home", "--select", asset, "--json"]
    printed, seconds = command("tamilbench", "run", *options)
    return Path(json.loads(printed)["assets"][asset]), seconds


def run_for_rows(folder: Path, asset: str) -> tuple["pl.DataFrame", float]:
    import polars as pl

    made, seconds = run_asset(folder, asset)
    return pl.read_parquet(made / "rows.parquet"), seconds


def run_for_facts(folder: Path, asset: str) -> tuple[dict[str, Any], float]:
    from tamilbench.artifacts import Artifact

    made, seconds = run_asset(folder, asset)
    return Artifact.open(made).facts, seconds


def chrf(outputs: Sequence[str], references: Sequence[str]) -> str:
    import sacrebleu

    from tamil_text import normalize

    return f"chrF {sacrebleu.corpus_chrf(list(map(normalize, outputs)), [references]).score:.1f}"


def convert_translator(model: Path) -> None:
    """Our int8 copy and plain tokenizer are made before any clock starts."""
    from tamil_mt import Translator

    Translator(model).engine.prepare(1)


def convert_labse() -> None:
    from tamil_qa import Similarity

    Similarity(LABSE).encoder.encode(["warm-up"])
