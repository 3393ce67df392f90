"""From a file as people really save it to a `Table`."""

import datetime
import io
import json
import lzma
import zipfile
import zlib
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import polars as pl
import python_calamine
from bs4 import UnicodeDammit

from tamil_text.errors import InputError
from tamil_text.streams import format_suffix, open_bytes
from tamil_text.tables import delimited
from tamil_text.tables.delimited import Row
from tamil_text.tables.table import Columns, Table, find_column

MAX_WORKBOOK_BYTES = 1_000_000_000  # unpacked
_ENCODINGS = ("utf-8", "utf-16le", "utf-16be", "windows-1252")

Aliases = Mapping[str, Sequence[str]]


def read_table(path: Path | str, columns: Columns) -> Table:
    """Read every column of a file. Its header is the first row that names `columns`, in any letter case.

    Cells of CSV, TSV and xlsx files stay text. Empty rows are skipped.
    """
    path = Path(path)
    aliases = dict(columns) if isinstance(columns, Mapping) else {name: [name] for name in columns}
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    read = {
        ".parquet": _read_parquet,
        ".jsonl": _read_jsonl,
        ".ndjson": _read_jsonl,
        ".xlsx": _read_workbook,
    }.get(format_suffix(path), _read_delimited)
    table = Table(path, *read(path, aliases), aliases)
    for name in aliases:
        table.column(name)
    return table


def read_lines(path: Path | str) -> list[str]:
    return [line.rstrip("\n") for line in io.StringIO(_read_text(Path(path)), newline=None)]


def _read_text(path: Path) -> str:
    try:
        with open_bytes(path) as file:
            data = file.read()
    except (lzma.LZMAError, zlib.error, EOFError) as error:
        raise InputError(f"{path} is damaged: {error}") from None
    decoded = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    # Any other encoding is a guess, and a wrong one would pass unnoticed.
    if data and (
        decoded.original_encoding not in _ENCODINGS or decoded.contains_replacement_characters or "\0" in text
    ):
        raise InputError(f"{path} is not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8")
    return text


def _read_parquet(path: Path, _aliases: Aliases) -> tuple[pl.DataFrame, Sequence[int]]:
    try:
        frame = pl.read_parquet(path, glob=False)
    except pl.exceptions.PolarsError as error:
        raise InputError(f"{path} is not a readable Parquet file: {str(error).splitlines()[0]}") from None
    return frame, range(1, frame.height + 1)


def _read_jsonl(path: Path, _aliases: Aliases) -> tuple[pl.DataFrame, Sequence[int]]:
    records = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            try:
                records[number] = json.loads(line)
            except json.JSONDecodeError as error:
                raise InputError(f"{path}, row {number}: not valid JSON ({error.msg})") from None
            if not isinstance(records[number], dict):
                raise InputError(f"{path}, row {number}: expected one JSON object a line")
    names = dict.fromkeys(name for record in records.values() for name in record)
    frame = pl.DataFrame([_json_column(name, [row.get(name) for row in records.values()]) for name in names])
    return frame, list(records)


def _json_column(name: str, values: list[Any]) -> pl.Series:
    """Typed if that changes no value; else text, with anything that was not a string as JSON."""
    with suppress(TypeError, OverflowError, pl.exceptions.PolarsError):
        typed = pl.Series(name, values, strict=False)
        if typed.dtype != pl.Object and typed.to_list() == values:
            return typed
    return pl.Series(
        name, [v if v is None or isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values]
    )


def _read_delimited(path: Path, aliases: Aliases) -> tuple[pl.DataFrame, Sequence[int]]:
    text = _read_text(path)
    usual = "," if format_suffix(path) == ".csv" else "\t"
    tops = {sign: delimited.first_rows(text, sign) for sign in usual + delimited.DELIMITERS}
    delimiter, line = _find_header(path, tops, aliases)
    return _frame(path, delimited.rows(path, text, delimiter, line))


def _read_workbook(path: Path, aliases: Aliases) -> tuple[pl.DataFrame, Sequence[int]]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES:,} bytes; save it as CSV")
        with python_calamine.CalamineWorkbook.from_path(path) as workbook:
            sheets = {
                name: _sheet_rows(workbook.get_sheet_by_name(name, load_merged_cells=False))
                for name in workbook.sheet_names
            }
    except (zipfile.BadZipFile, python_calamine.CalamineError) as error:
        raise InputError(f"{path} is not a readable xlsx workbook: {error}") from None
    tops = {name: rows[: delimited.HEADER_SEARCH_ROWS] for name, rows in sheets.items()}
    matching = [name for name, top in tops.items() if any(_named(c, aliases) == len(aliases) for _, c in top)]
    if len(matching) > 1:
        raise InputError(f"{path}: sheets {matching[0]!r} and {matching[1]!r} both hold the table; keep one")
    sheet, line = _find_header(path, tops, aliases)
    return _frame(path, (row for row in sheets[sheet] if row[0] >= line))


def _sheet_rows(sheet: python_calamine.CalamineSheet) -> list[Row]:
    top = sheet.start[0] if sheet.start else 0
    return [(n, [_cell_text(cell) for cell in cells]) for n, cells in enumerate(sheet.to_python(), top + 1)]


def _cell_text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)


def _named(cells: list[str], aliases: Aliases) -> int:
    return sum(bool(find_column(cells, names)) for names in aliases.values())


def _find_header(path: Path, tops: Mapping[str, list[Row]], aliases: Aliases) -> tuple[str, int]:
    """Of several views of a file's top (one a delimiter, or a sheet): the view and line of the header."""
    filled = [(view, line, cells) for view, top in tops.items() for line, cells in top if any(cells)]
    if not filled:
        raise InputError(f"{path} is empty")

    def likeness(candidate: tuple[str, int, list[str]]) -> tuple[int, int, int]:
        _, line, cells = candidate
        named = _named(cells, aliases)
        # With no name to go by, the top row at least lets the error say what the file has.
        return (named, sum(map(bool, cells)) > 1, -line)

    view, line, _ = max(filled, key=likeness)
    return view, line


def _frame(path: Path, rows: Iterable[Row]) -> tuple[pl.DataFrame, Sequence[int]]:
    (_, header), *body = (row for row in rows if any(cell.strip() for cell in row[1]))
    header = [name.strip() for name in header]
    for line, cells in body:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, row {line}: {len(cells)} cells under {len(header)} column names; "
                "put a cell that holds the separator in quotation marks"
            )
    columns: dict[str, list[str]] = {}
    for position, name in enumerate(header):
        values = [cells[position] if position < len(cells) else "" for _, cells in body]
        if name in columns:
            raise InputError(f"{path}: two columns are named {name!r}; rename one")
        if name or any(values):
            columns[name or f"column_{position + 1}"] = values
    return pl.DataFrame(columns, schema=dict.fromkeys(columns, pl.String)), [line for line, _ in body]
