"""The one reader and writer of users' tables: CSV, TSV, JSONL, Parquet and xlsx."""

from tamil_text.tables.reading import read_lines, read_table
from tamil_text.tables.table import PARALLEL_COLUMNS, Columns, Table
from tamil_text.tables.writing import FORMATS, check_output, write_lines, write_table

__all__ = [
    "FORMATS",
    "PARALLEL_COLUMNS",
    "Columns",
    "Table",
    "check_output",
    "read_lines",
    "read_table",
    "write_lines",
    "write_table",
]
