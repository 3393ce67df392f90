"""Short connections. A DuckDB file's writer shuts out all others, and its readers shut out writers."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from tamil_text import InputError

SCHEMA_VERSION = 1
WAIT_SECONDS = 30.0


@contextmanager
def reading(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    if not path.exists():
        raise InputError(f"there is no warehouse at {path}; run `tamilbench run` first, or give --home")
    with _connect(path, read_only=True) as connection:
        yield connection


@contextmanager
def transaction(path: Path) -> Iterator[duckdb.DuckDBPyConnection]:
    """Creates the schema if needed. Nothing is kept unless the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with _connect(path, read_only=False) as connection:
        connection.begin()
        connection.execute(_script("schema.sql"))
        if connection.execute("SELECT version FROM schema_version").fetchall() != [(SCHEMA_VERSION,)]:
            raise InputError(f"{path} was written by a newer tamilbench; upgrade to use it")
        connection.execute(_script("views.sql"))
        yield connection
        connection.commit()


def _script(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def _connect(path: Path, read_only: bool) -> duckdb.DuckDBPyConnection:
    deadline = time.monotonic() + WAIT_SECONDS
    while True:
        try:
            return duckdb.connect(path, read_only=read_only)
        except duckdb.IOException as error:
            if not any(sign in str(error) for sign in ("lock", "used by another process", "already open")):
                raise InputError(
                    f"cannot open {path}: {error}. Remove it and run again to rebuild it"
                ) from None
            if time.monotonic() > deadline:
                raise InputError(
                    f"another program holds {path}; close it and try again. Nothing is lost"
                ) from None
            time.sleep(0.1)
