"""A benchmark as a folder that `datasets.load_dataset` opens, with a card."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from tamil_compute.measurement import Measurement, side_by_side
from tamil_text import InputError, comparison_key
from tamil_text.command import markdown_table
from tamil_text.files import atomic_path, require_new_folder, write_json

FORMAT_VERSION = 1
_SPLITS = ("train", "validation", "test")
_NAMES = {"tamil1": "sentence1", "tamil2": "sentence2", "sentence1": "english1", "sentence2": "english2"}
_KEPT = ["source", "id", "tamil1", "tamil2", "label", "sentence1", "sentence2"]

Rows = Sequence[Mapping[str, Any]]


def write_release(
    rows: pl.DataFrame,
    output: Path,
    *,
    licences: Mapping[str, str],
    models: Mapping[str, tuple[str, str]],
    filters: Mapping[str, Any],
    figures: Sequence[Measurement] = (),
    note: str = "",
) -> None:
    """Write the rows that were not dropped to a new folder. `models` gives each role's name and revision."""
    require_new_folder(output)
    if "dropped" in rows.columns:
        rows = rows.filter(pl.col("dropped").is_null())
    _require_sound(rows)
    corrected = [
        pl.col(name).is_not_null() for name in ("corrected_by1", "corrected_by2") if name in rows.columns
    ]
    rows = rows.with_columns(corrected=pl.any_horizontal(False, *corrected))  # raters' names stay private
    columns = [name for name in [*_KEPT, "quality", "corrected"] if name in rows.columns]
    splits = {split: part for split in _SPLITS if (part := rows.filter(split=split)).height}
    if not splits:
        raise InputError("there are no rows to release")
    sources = sorted(rows["source"].value_counts().rows())
    tables: dict[str, Rows] = {
        "Splits": [{"split": split, "pairs": part.height} for split, part in splits.items()],
        "Sources": [
            {"source": name, "pairs": n, "licence": licences.get(name, "not stated")} for name, n in sources
        ],
        "Models": [
            {"role": role, "model": name, "revision": revision, "licence": licences.get(name, "not stated")}
            for role, (name, revision) in models.items()
        ],
        "Filters": [{"setting": name, "value": value} for name, value in filters.items()],
    }
    if figures:
        tables["Figures, with 95% intervals"] = side_by_side(figures, "dataset")
    with atomic_path(output) as draft:
        (draft / "data").mkdir(parents=True)
        for split, part in splits.items():
            part.select(columns).rename(_NAMES, strict=False).write_parquet(
                draft / "data" / f"{split}.parquet"
            )
        (draft / "README.md").write_text(_card(note, list(splits), tables), encoding="utf-8")
        write_json(draft / ".release.json", {"format_version": FORMAT_VERSION})


def read_release(folder: Path) -> pl.DataFrame:
    """The rows, in the columns that `write_release` took."""
    paths = [path for split in _SPLITS if (path := folder / "data" / f"{split}.parquet").exists()]
    if not paths:
        raise InputError(f"{folder} is not a release")
    rows = pl.concat(
        pl.read_parquet(path, glob=False).with_columns(split=pl.lit(path.stem)) for path in paths
    )
    return rows.rename({new: old for old, new in _NAMES.items()}, strict=False)


def _require_sound(rows: pl.DataFrame) -> None:
    split_of: dict[frozenset[str], str] = {}
    for name, split, label, *tamil in rows.select("id", "split", "label", "tamil1", "tamil2").iter_rows():
        if label is None or not all(tamil):
            raise InputError(
                f"pair {name} lacks a label or a translation; mend or remove it before a release"
            )
        if split_of.setdefault(frozenset(map(comparison_key, tamil)), split) != split:
            raise InputError(f"pair {name} repeats a pair of another split; remove one before a release")


def _card(note: str, splits: list[str], tables: Mapping[str, Rows]) -> str:
    files = "".join(f"  - split: {split}\n    path: data/{split}.parquet\n" for split in splits)
    body = "".join(f"\n## {heading}\n\n{markdown_table(rows)}\n" for heading, rows in tables.items())
    return (
        "---\nlanguage: [ta, en]\ntask_categories: [text-classification]\nlicense: other\n"
        f"configs:\n- config_name: default\n  data_files:\n{files}---\n"
        "# Tamil paraphrase benchmark\n\n"
        "`sentence1` and `sentence2` are machine translations into Tamil of `english1` and `english2`,\n"
        "unless `corrected` says that a rater rewrote one. `label` is 1 for a paraphrase, and is\n"
        "inherited from the English pair. The terms of the sources and of the translator apply.\n"
        f"{note}\n{body}"
    )
