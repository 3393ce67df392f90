"""Filled workbooks, kept in a folder to which files are only ever added."""

from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path

import polars as pl

from tamil_qa.review.layout import SCORES, columns, item_name
from tamil_text import InputError, has_broken_letters, normalize
from tamil_text.files import atomic_path, fingerprint
from tamil_text.script import count_tamil
from tamil_text.tables import Table, read_table

FORMAT_VERSION = 1
_TEXTS = [f"{name}{side}" for side in (1, 2) for name in ("sentence", "tamil", "corrected")]
SCHEMA = pl.Schema(
    dict.fromkeys(["item", "rater", *_TEXTS], pl.String)
    | dict.fromkeys(SCORES, pl.Float64)
    | {"file": pl.String, "imported_at": pl.Datetime("us", "UTC"), "format_version": pl.Int16}
)


def import_workbooks(paths: Sequence[Path], store: Path) -> dict[str, int]:
    """Add the rows that were filled in, and return their number for each file.

    If any file has a fault, none is added. A repeat of a rater's latest import adds nothing.
    """
    filled = {path: _filled_rows(path) for path in paths}
    for path, rows in filled.items():
        reviews = read_reviews(store)
        earlier = reviews.filter(pl.col("rater").is_in(rows["rater"].to_list()))
        latest = earlier.filter(pl.col("imported_at") == pl.col("imported_at").max()).select(rows.columns)
        if rows.height and not rows.sort(pl.all()).equals(latest.sort(pl.all())):
            now = datetime.now(UTC)
            stamped = rows.with_columns(
                file=pl.lit(path.name), imported_at=now, format_version=FORMAT_VERSION
            )
            with atomic_path(store / f"{now:%Y%m%d-%H%M%S}-{fingerprint(now, rows.rows())}.parquet") as draft:
                stamped.cast(SCHEMA).write_parquet(draft)
    return {str(path): rows.height for path, rows in filled.items()}


def read_reviews(store: Path) -> pl.DataFrame:
    """Everything that was ever imported, oldest first."""
    parts = [pl.read_parquet(path, glob=False) for path in sorted(store.glob("*.parquet"))]
    if any(part["format_version"][0] > FORMAT_VERSION for part in parts):
        raise InputError(f"{store} was written by a newer tamil-qa; upgrade to read it")
    return pl.concat([pl.DataFrame(schema=SCHEMA), *parts]).sort("imported_at", maintain_order=True)


def _filled_rows(path: Path) -> pl.DataFrame:
    table = read_table(path, columns([1]))
    sides = [1, 2] if table.find("English 2") else [1]
    cells: dict[str, list] = {"item": _texts(table, "Item"), "rater": _texts(table, "Rater")}
    for side in sides:
        for name, heading in [("sentence", "English"), ("tamil", "Tamil"), ("corrected", "Corrected")]:
            cells[f"{name}{side}"] = _texts(table, f"{heading} {side}")
    for name in SCORES if len(sides) == 2 else SCORES[:2]:
        cells[name] = table.numbers(name)
        for index, score in enumerate(cells[name]):
            if score is not None and not 0 <= score <= 100:
                raise table.error(index, f"{table.column(name)} is {score:g}; scores run from 0 to 100")
    answers = [name for name in cells if name in SCORES or name.startswith("corrected")]
    schema = {name: kind for name, kind in SCHEMA.items() if name in ("item", "rater", *_TEXTS, *SCORES)}
    rows = pl.DataFrame(
        {name: cells.get(name, [None] * table.frame.height) for name in schema}, schema=schema
    )
    rows = rows.with_row_index().filter(pl.any_horizontal(pl.col(answers).is_not_null()))
    for row in rows.iter_rows(named=True):
        shown = [row[f"{name}{side}"] or "" for side in sides for name in ("sentence", "tamil")]
        if row["item"] != item_name(shown):
            raise table.error(
                row["index"],
                "its English or Tamil is not what was exported. Sort whole rows only, "
                "and write a better translation under Corrected",
            )
        if not row["rater"]:
            raise table.error(row["index"], "the Rater cell is empty")
        for side in sides:
            if (text := row[f"corrected{side}"]) and (not count_tamil(text) or has_broken_letters(text)):
                raise table.error(
                    row["index"], f"Corrected {side} must be a whole Tamil sentence, not {text[:40]!r}"
                )
    return rows.drop("index")


def _texts(table: Table, name: str) -> list[str | None]:
    return [normalize(text) or None for text in table.texts(name)]
