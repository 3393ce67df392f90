"""Translating a file of lines, or columns of a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from tamil_mt.results import Translates, Translation
from tamil_mt.settings import Language
from tamil_text import InputError
from tamil_text.files import refuse_overwrite
from tamil_text.streams import format_suffix
from tamil_text.tables import FORMATS, check_output, read_lines, read_table, write_lines, write_table


@dataclass(frozen=True)
class Problem:
    row: int
    column: str
    problems: str


@dataclass(frozen=True)
class FileReport:
    output: Path
    rows: int
    problems: list[Problem]


def translate_columns(
    frame: pl.DataFrame, columns: Sequence[str], translator: Translates, to: Language
) -> dict[str, list[Translation]]:
    """All columns in one job, so that a sentence which they share is translated once."""
    texts = [text or "" for column in columns for text in frame[column]]
    done = translator.translate(texts, to)
    return {column: done[n * frame.height : (n + 1) * frame.height] for n, column in enumerate(columns)}


def translate_file(
    path: Path, output: Path, translator: Translates, to: Language, columns: Sequence[str] = ()
) -> FileReport:
    """Write a line for each line, or the table with `COLUMN_ta` (or `_en`) added for each of `columns`."""
    if columns:
        check_output(output, path)
        table = read_table(path, columns)
        texts = {table.column(name): table.texts(name) for name in columns}
        table.require_absent(f"{name}_{to}" for name in texts)
        done = translate_columns(pl.DataFrame(texts), list(texts), translator, to)
        write_table(
            table.with_columns({f"{name}_{to}": [t.text for t in done[name]] for name in done}), output
        )
        rows = table.row_numbers
    elif format_suffix(path) in FORMATS:
        raise InputError(f"{path} is a table: say which columns to translate with --columns")
    else:
        refuse_overwrite(output, path)
        done = {"": translator.translate(read_lines(path), to)}
        write_lines((translation.text.replace("\n", " ") for translation in done[""]), output)
        rows = range(1, len(done[""]) + 1)
    problems = [
        Problem(row, column, ", ".join(translation.problems))
        for column, translations in done.items()
        for row, translation in zip(rows, translations, strict=True)
        if translation.problems
    ]
    return FileReport(output, len(rows), problems)
