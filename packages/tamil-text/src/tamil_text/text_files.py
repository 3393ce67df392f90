"""The one place where the bytes of a user's file become text."""

import bz2
import gzip
import io
import logging
import lzma
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import IO, Any

from tamil_text.errors import InputError

MAX_LINE_CHARACTERS = 10_000_000  # a JSONL line may hold a whole book
UTF_8 = "utf-8-sig"

_MAX_LINE_BYTES = 4 * MAX_LINE_CHARACTERS
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open, ".bz2": bz2.open}
# Any other encoding would be a guess, and a wrong one would pass unnoticed.
_CODECS = {"utf-16le": "utf-16", "utf-16be": "utf-16", "windows-1252": "cp1252"}
_NOT_TEXT = "not text in UTF-8, UTF-16 or Windows-1252; save it as UTF-8"

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # we name a bad byte's row ourselves


def format_suffix(path: Path) -> str:
    """The suffix that tells the format: `.tsv` for `train.TSV.xz`."""
    return (path.with_suffix("") if path.suffix.lower() in _OPENERS else path).suffix.lower()


def open_bytes(path: Path, mode: str = "rb") -> IO[bytes]:
    return _OPENERS.get(path.suffix.lower(), open)(path, mode)


def require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"{path}: no such file")


def text_lines(path: Path, encoding: str = "") -> Iterator[str]:
    """Each line of a plain or compressed file, with its line end. We know the `encoding` of our own files."""
    require_file(path)
    number = 0
    try:
        with open_bytes(path) as raw, io.TextIOWrapper(raw, encoding or _encoding(path), newline="") as file:
            for number, line in enumerate(iter(partial(file.readline, MAX_LINE_CHARACTERS + 1), ""), 1):
                if len(line) > MAX_LINE_CHARACTERS:
                    raise InputError(
                        f"{path}, row {number}: a line has over {MAX_LINE_CHARACTERS:,} characters"
                    )
                if number == 1 and "\0" in line:
                    raise InputError(f"{path} is {_NOT_TEXT}")
                yield line
    except UnicodeDecodeError as error:
        number += error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{path}, row {number}: {_NOT_TEXT}") from None
    except (lzma.LZMAError, zlib.error, gzip.BadGzipFile, EOFError) as error:
        raise InputError(f"{path} is damaged: {error}") from None


def _encoding(path: Path) -> str:
    """Told from the first lines that are not plain ASCII, since a file may be too large to hold."""
    from bs4 import UnicodeDammit

    with open_bytes(path) as file:
        blocks = iter(lambda: file.read(1 << 16) + file.readline(_MAX_LINE_BYTES), b"")
        lines = next((one for one in blocks if len(one) > _MAX_LINE_BYTES or not one.isascii()), b"ASCII")
    lines = lines.removesuffix(b"\n" * (len(lines) % 2))  # UTF-16 comes in pairs of bytes
    found = UnicodeDammit(lines, user_encodings=["utf-8", "windows-1252"]).original_encoding
    return _CODECS.get(found or "", UTF_8)
