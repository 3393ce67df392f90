import gzip
import json
import subprocess
import sys

import datasets
import polars as pl
import pytest

from tamil_text import InputError
from tamil_text.streams import stream_lines
from tamil_text.tables import delimited, read_lines, read_table, stream_columns, write_lines, write_table

LINES = ["ஒன்று, ஊர்", "“two” 😀", "NA"]


def test_text_streams_from_every_format(tmp_path):
    lines = ["ஒன்று", "two", "மூன்று"]
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\ufeffஒன்று\r\n\r\ntwo\r\nமூன்று".encode()))
    (tmp_path / "b.jsonl").write_text(
        json.dumps({"Text": "ஒன்று\ntwo"}) + "\n" + json.dumps({"Text": "மூன்று"})
    )
    pl.DataFrame({"id": [1, 2, 3], "text": lines}).write_parquet(tmp_path / "c.parquet")
    assert list(stream_lines(tmp_path)) == lines * 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("repeats", [1, 5000])
def test_running_text_in_every_encoding(tmp_path, encoding, repeats):
    text = "\ufeff" * encoding.startswith("utf-16") + "\r\n".join(LINES * repeats)
    (tmp_path / "a.txt").write_bytes(text.encode(encoding))
    assert list(stream_lines(tmp_path / "a.txt")) == read_lines(tmp_path / "a.txt") == LINES * repeats


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8"])
def test_the_encoding_may_show_only_at_the_end(tmp_path, encoding):
    (tmp_path / "a.txt").write_bytes(("plain\n" * 50_000 + "café").encode(encoding))
    assert read_lines(tmp_path / "a.txt")[-1] == "café"


@pytest.mark.parametrize("row", [2, 20_000])
def test_a_bad_byte_is_named_by_its_row(tmp_path, row):
    (tmp_path / "a.txt").write_bytes("தமிழ்\n".encode() * (row - 1) + b"caf\xe9\nmore\n")
    with pytest.raises(InputError, match=f"a.txt, row {row}: not text in UTF-8"):
        list(stream_lines(tmp_path / "a.txt"))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_a_table_gives_its_text_column_or_else_every_cell(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    write_table(pl.DataFrame({"id": [1, 2, 3], "Text": LINES}), path)
    assert list(stream_lines(path)) == LINES
    write_table(pl.DataFrame({"en": ["a", "b", "text"], "ta": LINES}), path)
    assert list(stream_lines(path)) == ["en", "ta", "a", LINES[0], "b", LINES[1], "text", LINES[2]]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".jsonl", ".parquet"])
def test_streaming_gives_what_reading_gives(tmp_path, suffix):
    frame = pl.DataFrame({"TA": LINES, "n": [1, 2, 3], "en": ['"Hi"\nthere', None, "=1+1"]})
    write_table(frame, path := tmp_path / f"a{suffix}")
    table = read_table(path, ["en", "ta"])
    streamed = list(stream_columns(path, ["en", "ta"]))
    assert [en for en, _ in streamed] == table.texts("en") == ['"Hi"\nthere', "", "=1+1"]
    assert [ta for _, ta in streamed] == table.texts("ta") == LINES


@pytest.mark.parametrize("look_ahead", range(10, 40, 5))
def test_quoting_is_told_wherever_the_look_ahead_ends(tmp_path, monkeypatch, look_ahead):
    monkeypatch.setattr(delimited, "_LOOK_AHEAD_CHARACTERS", look_ahead)
    rows = [["plain", "a"], *[['one "1"\ntwo\nthree', "b"]] * 5]
    write_table(pl.DataFrame(rows, schema=["en", "ta"], orient="row"), tmp_path / "a.tsv")
    assert list(stream_columns(tmp_path / "a.tsv", ["en", "ta"])) == rows


def test_hub_sets_are_checked_and_read_as_files_are(monkeypatch):
    rows = datasets.Dataset.from_list([{"id": 7, "translation": {"en": "one", "ta": "ஒன்று"}}])
    monkeypatch.setattr(datasets, "load_dataset", lambda *_, **__: rows)
    assert list(stream_columns("hub:a/b", ["en", "ta"])) == [["one", "ஒன்று"]]
    assert read_table("hub:a/b", ["ID"]).texts("ID") == ["7"]
    with pytest.raises(InputError, match="no column 'label'; it has id, translation"):
        read_table("hub:a/b", ["label"])


def test_our_own_text_streams_on_a_host_without_the_table_libraries(tmp_path):
    (tmp_path / "a.txt").write_text("ஒன்று\n", encoding="utf-8")
    program = (
        "import sys; sys.modules.update(bs4=None, polars=None, python_calamine=None);"
        "from tamil_text.streams import Path, own_lines; print(len(*own_lines(Path(sys.argv[1]))))"
    )
    assert subprocess.check_output([sys.executable, "-c", program, tmp_path / "a.txt"], text=True) == "5\n"


@pytest.mark.parametrize("name", ["a.txt", "a.txt.gz", "a.txt.XZ", "a.txt.bz2"])
def test_lines_are_compressed_as_their_name_says(name, tmp_path):
    write_lines(["அ", "b"], tmp_path / name)
    assert list(stream_lines(tmp_path / name)) == ["அ", "b"]
