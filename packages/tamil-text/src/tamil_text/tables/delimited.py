"""Comma, semicolon and tab separated text, as rows of cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from tamil_text.errors import InputError

DELIMITERS = "\t,;|"
HEADER_SEARCH_ROWS = 30

Row = tuple[int, list[str]]  # the line that it starts on, and its cells

# A spreadsheet runs a cell that starts with one of these signs, unless it is just a number.
_FORMULA = r"(?!'*[+-][\d.,]*(?:[eE][+-]?\d+)?$)'*[=+\-@\t\r]"
_NEEDS_GUARD = re.compile(_FORMULA)
_GUARDED = re.compile("'" + _FORMULA)
_QUOTED_FIELD = r'"[^"]*+(?:""[^"]*+)*+"'
_WELL_QUOTED_TABS = re.compile(rf'(?:(?:{_QUOTED_FIELD}|[^"\t\r\n]*+)(?:[\t\r\n]|\Z))*+')
_NEEDED_QUOTES = re.compile(r'\A"|""|(?:^|\t)"[^"]*[\t\r\n,;]', re.MULTILINE)


def guard_formula(cell: str) -> str:
    """Lead a would-be formula with an apostrophe, which `rows` takes off again."""
    return "'" + cell if _NEEDS_GUARD.match(cell) else cell


def first_rows(text: str, delimiter: str) -> list[Row]:
    """A forgiving look at the top of a file, to find its header."""
    lines = islice(io.StringIO(text[:200_000], newline=""), HEADER_SEARCH_ROWS)
    return [(n, next(csv.reader([line[:20_000]], delimiter=delimiter))) for n, line in enumerate(lines, 1)]


def rows(path: Path, text: str, delimiter: str, first_line: int) -> Iterator[Row]:
    source = io.StringIO(text, newline="")
    for _ in range(first_line - 1):
        source.readline()
    bare_quotes = delimiter == "\t" and not _tabs_are_quoted(text[source.tell() :])
    reader = csv.reader(
        source, delimiter=delimiter, quoting=csv.QUOTE_NONE if bare_quotes else csv.QUOTE_MINIMAL, strict=True
    )
    line = first_line
    try:
        for cells in reader:
            yield line, [cell[1:] if cell[:1] == "'" and _GUARDED.match(cell) else cell for cell in cells]
            line = first_line + reader.line_num
    except csv.Error as error:
        raise InputError(
            f"{path}, row {line}: a quotation mark is out of place or a cell is far too long ({error})"
        ) from None


def _tabs_are_quoted(text: str) -> bool:
    """Spreadsheets quote tab-separated cells; corpora such as MRPC use quotation marks as text."""
    if '"' not in text or not _WELL_QUOTED_TABS.fullmatch(text) or not _NEEDED_QUOTES.search(text):
        return False
    # A quotation that opens in one full row and closes in a later one is no multi-line cell.
    widths = {line.count("\t") for line in text.split("\n") if line.strip()}
    spans_rows = any("\n" in field and "\t" in field for field in re.findall(_QUOTED_FIELD, text))
    return not (spans_rows and len(widths) == 1)
