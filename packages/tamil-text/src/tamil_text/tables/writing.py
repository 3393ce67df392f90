"""Tables that open in a spreadsheet with Tamil intact and no cell run as a formula."""

import csv
from collections.abc import Iterable
from pathlib import Path

import polars as pl
import xlsxwriter

from tamil_text.errors import InputError
from tamil_text.files import atomic_path, refuse_overwrite, to_json
from tamil_text.tables.delimited import guard_formula

FORMATS = (".csv", ".tsv", ".jsonl", ".parquet", ".xlsx")
TEXT_STAYS_TEXT = {"strings_to_formulas": False, "strings_to_urls": False, "nan_inf_to_errors": True}


def check_output(path: Path, *inputs: Path | None) -> None:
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
    with atomic_path(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
        file.writelines(line + "\n" for line in lines)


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
    with xlsxwriter.Workbook(path, TEXT_STAYS_TEXT) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(_flat_rows(frame)):
            for position, cell in enumerate(row):
                # `write` would still take "{=...}" for an array formula.
                write = sheet.write_string if isinstance(cell, str) else sheet.write
                if write(number, position, cell):
                    raise InputError(f"{path.name}, row {number + 1}: too large for xlsx; write CSV instead")
