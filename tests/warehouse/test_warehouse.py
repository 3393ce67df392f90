import subprocess
import sys
from contextlib import contextmanager

import polars as pl
import pytest

from tamil_compute.measurement import Measurement
from tamil_text import InputError
from tamil_text.files import write_json
from tamilbench_warehouse import Load, connection, load_measurements, load_pairs, query, read_view

NAME = "x'); DROP TABLE measurements; --"


@pytest.fixture
def warehouse(tmp_path):
    return tmp_path / "warehouse.duckdb"


def load(warehouse, accuracy, profile="one"):
    figures = warehouse.with_name("figures.json")
    write_json(figures, [Measurement(metric="accuracy", value=accuracy, model=NAME, n=10)])
    load_measurements(
        warehouse, Load(profile=profile, table_name="table_6", fingerprint=str(accuracy), run_id="r"), figures
    )


def shown(warehouse):
    return [(row["model"], row["accuracy"]) for row in read_view(warehouse, "Table 6")]


def test_the_latest_result_shows_and_history_is_kept_once(warehouse):
    for accuracy, profile in [(0.5, "one"), (0.7, "one"), (0.9, "two"), (0.5, "one")]:
        load(warehouse, accuracy, profile)
        assert shown(warehouse) == [(NAME, accuracy)]
    assert query(warehouse, "SELECT count(*) AS n FROM measurements") == [{"n": 3}]


def test_pairs_load_from_a_path_that_looks_like_a_pattern(warehouse, tmp_path):
    (tmp_path / "a=[1]").mkdir()
    pl.DataFrame({"tamil1": ["அ"]}).write_parquet(tmp_path / "a=[1]" / "rows.parquet")
    load_pairs(
        warehouse,
        Load(profile="p", table_name="pairs", fingerprint="f", run_id="r"),
        tmp_path / "a=[1]" / "rows.parquet",
    )
    assert read_view(warehouse, "pairs") == [{"tamil1": "அ"}]


def test_queries_cannot_write_and_names_get_a_hint(warehouse):
    load(warehouse, 0.5)
    with pytest.raises(InputError, match="read-only"):
        query(warehouse, "DELETE FROM measurements")
    with pytest.raises(InputError, match="Did you mean 'table_6'"):
        read_view(warehouse, "tabel_6")


@contextmanager
def held(warehouse, seconds):
    script = f"import duckdb, sys, time; c = duckdb.connect(sys.argv[1]); print(); time.sleep({seconds})"
    with subprocess.Popen([sys.executable, "-u", "-c", script, warehouse], stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        yield
        holder.kill()


def test_a_reader_waits_for_a_writer(warehouse):
    load(warehouse, 0.5)
    with held(warehouse, 1):
        assert shown(warehouse) == [(NAME, 0.5)]


def test_a_warehouse_that_stays_held_says_what_to_do(warehouse, monkeypatch):
    monkeypatch.setattr(connection, "WAIT_SECONDS", 0.2)
    with held(warehouse, 60), pytest.raises(InputError, match="close it and try again"):
        load(warehouse, 0.5)
