"""Text too large for memory, a line at a time, from files or the hub."""

import bz2
import gzip
import io
import json
import lzma
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from tamil_text.errors import InputError
from tamil_text.files import content_digest, fingerprint

HUB_PREFIX = "hub:"
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
_TEXT_FIELDS = ("text", "content", "sentence")


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: `.tsv` for `train.TSV.xz`."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def open_bytes(path: Path) -> IO[bytes]:
    return _OPENERS.get(path.suffix.lower(), open)(path, "rb")


def stream_lines(source: str | Path) -> Iterator[str]:
    """The non-empty lines of a UTF-8 file (plain, compressed, JSONL, Parquet), a folder, or a hub set.

    A hub set is written `hub:ID:CONFIG:SPLIT`. Each cell of a TSV file counts as a line.
    """
    for text in _texts(source):
        yield from (line for line in text.splitlines() if line and not line.isspace())


def source_files(source: str | Path) -> list[Path]:
    """The local files behind a source; none for a hub set."""
    if str(source).startswith(HUB_PREFIX):
        return []
    path = Path(source)
    if not path.exists():
        raise InputError(f"{path}: no such file or folder (a hub set is written {HUB_PREFIX}ID:CONFIG:SPLIT)")
    if path.is_file():
        return [path]
    found = (file for file in path.rglob("*") if file.is_file() and not file.name.startswith("."))
    return sorted(file for file in found if format_suffix(file) in (".txt", ".jsonl", ".parquet"))


def source_digest(source: str | Path) -> str:
    """Changes when a local source's content does. A hub set is known by its name."""
    return fingerprint([content_digest(path) for path in source_files(source)] or str(source))


def in_blocks(lines: Iterable[str], n_characters: int = 1_000_000) -> Iterator[list[str]]:
    """Lists of lines that hold about this much text, however long the lines are."""
    block: list[str] = []
    size = 0
    for line in lines:
        block.append(line)
        size += len(line)
        if size >= n_characters:
            yield block
            block, size = [], 0
    if block:
        yield block


def load_hub_set(source: str, streaming: bool = False) -> Any:
    """The `datasets` object for `hub:ID:CONFIG:SPLIT`."""
    try:
        import datasets
    except ImportError:
        raise InputError(f"{source}: reading from the hub needs `pip install datasets`") from None
    name, config, split = [*source.removeprefix(HUB_PREFIX).split(":"), "", ""][:3]
    try:
        return datasets.load_dataset(name, config or None, split=split or "train", streaming=streaming)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot get {source}: {str(error).strip().splitlines()[0]}") from None


def _texts(source: str | Path) -> Iterator[str]:
    if str(source).startswith(HUB_PREFIX):
        yield from (_text_of(record, str(source)) for record in load_hub_set(str(source), streaming=True))
    for path in source_files(source):
        try:
            yield from _parquet_texts(path) if format_suffix(path) == ".parquet" else _file_texts(path)
        except UnicodeDecodeError:
            raise InputError(f"{path} is not UTF-8 text; save it as UTF-8") from None
        except (lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError) as error:
            raise InputError(f"{path} is damaged: {error}") from None


def _file_texts(path: Path) -> Iterator[str]:
    suffix = format_suffix(path)
    if suffix in (".csv", ".xlsx"):
        raise InputError(f"{path} is a table, not running text; save its text as .txt or .tsv")
    with io.TextIOWrapper(open_bytes(path), encoding="utf-8-sig") as lines:
        for number, line in enumerate(lines, 1):
            if suffix == ".tsv":
                yield from line.split("\t")
            elif suffix not in (".jsonl", ".ndjson"):
                yield line
            elif line.strip():
                try:
                    record = json.loads(line)
                except json.JSONDecodeError as error:
                    raise InputError(f"{path}, row {number}: not valid JSON ({error.msg})") from None
                yield _text_of(record, f"{path}, row {number}")


def _parquet_texts(path: Path) -> Iterator[str]:
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(f"{path}: reading Parquet needs `pip install pyarrow`") from None
    try:
        file = pyarrow.parquet.ParquetFile(path)
    except pyarrow.ArrowInvalid as error:
        raise InputError(f"{path} is not a readable Parquet file: {error}") from None
    for batch in file.iter_batches(1024, columns=[_text_field(file.schema_arrow.names, str(path))]):
        yield from (str(text) for text in batch.column(0).to_pylist() if text)


def _text_of(record: Any, where: str) -> str:
    return str(record[_text_field(record if isinstance(record, dict) else [], where)] or "")


def _text_field(names: Any, where: str) -> str:
    for wanted in _TEXT_FIELDS:
        for name in names:
            if name.casefold() == wanted:
                return name
    raise InputError(
        f"{where}: no field named {', '.join(_TEXT_FIELDS)}; it has {', '.join(names) or 'none'}"
    )
