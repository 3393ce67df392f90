"""Tables that open in a spreadsheet with Tamil intact and no cell run as a formula."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from tamil_text.errors import InputError
from tamil_text.files import atomic_path, refuse_overwrite, to_json
from tamil_text.tables.delimited import guard_formula
from tamil_text.text_files import open_bytes

FORMATS = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")


def check_output(path: Path, *inputs: Path | str | None) -> None:
    """Refuse, before any long work, a name that a table cannot be written to."""
    refuse_overwrite(path, *inputs)
    if path.suffix.lower() not in FORMATS or path.is_dir():
        raise InputError(f"{path}: name a file that ends in one of {', '.join(FORMATS)}")


def write_table(frame: pl.DataFrame, path: Path | str) -> None:
    path = Path(path)
    check_output(path)
    with atomic_path(path) as draft:
        match path.suffix.lower():
            case ".parquet":
                frame.write_parquet(draft)
            case ".jsonl":
                frame.write_ndjson(draft)
            case ".xlsx":
                _write_workbook(frame, draft)
            case suffix:
                _write_delimited(frame, draft, "," if suffix == ".csv" else "\t")


def write_lines(lines: Iterable[str], path: Path) -> None:
    with atomic_path(path) as draft, open_bytes(draft, "wb") as file:
        file.writelines(f"{line}\n".encode() for line in lines)


@contextmanager
def new_workbook(path: Path) -> Iterator[xlsxwriter.Workbook]:
    """Packed in memory: on a full disk, xlsxwriter would leave temporary files and a half-closed archive."""
    packed = io.BytesIO()
    with xlsxwriter.Workbook(packed, {"in_memory": True, "nan_inf_to_errors": True}) as workbook:
        yield workbook
    path.write_bytes(packed.getbuffer())


def write_text_cell(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Never a formula, a link or markup. Returns xlsxwriter's error code."""
    if text.startswith("<r>") and text.endswith("</r>"):  # which xlsxwriter would write as raw XML
        return sheet.write_rich_string(row, column, text[0], text[1], text[2:], *style)
    return sheet.write_string(row, column, text, *style)


def _flat_rows(frame: pl.DataFrame) -> Iterable[list[object]]:
    yield list(frame.columns)
    for row in frame.iter_rows():
        yield [_flat(cell) for cell in row]


def _flat(cell: object) -> object:
    if isinstance(cell, list | dict):
        return to_json(cell)
    return cell if cell is None or isinstance(cell, int | float) else str(cell)


def _write_delimited(frame: pl.DataFrame, path: Path, delimiter: str) -> None:
    # Excel reads a CSV file as UTF-8 only if it starts with a byte-order mark.
    with path.open("w", encoding="utf-8-sig" if delimiter == "," else "utf-8", newline="") as file:
        csv.writer(file, delimiter=delimiter).writerows(
            [guard_formula(cell) if isinstance(cell, str) else cell for cell in row]
            for row in _flat_rows(frame)
        )


def _write_workbook(frame: pl.DataFrame, path: Path) -> None:
    with new_workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(_flat_rows(frame)):
            for position, cell in enumerate(row):
                write: Any = partial(write_text_cell, sheet) if isinstance(cell, str) else sheet.write
                if write(number, position, cell):
                    raise InputError(f"{path.name}, row {number + 1}: too large for xlsx; write CSV instead")
