"""The only code that writes to the warehouse."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from tamilbench_warehouse.connection import transaction

_INSERT_FIGURES = """
INSERT INTO measurements BY NAME
SELECT $table_name AS table_name, $fingerprint AS fingerprint, $run_id AS run_id,
       generate_subscripts(figures, 1) AS position, unnest(figures, recursive := true)
FROM (SELECT from_json($figures, '[{
    "metric": "VARCHAR", "value": "DOUBLE", "dataset": "VARCHAR", "part": "VARCHAR", "model": "VARCHAR",
    "model_revision": "VARCHAR", "low": "DOUBLE", "high": "DOUBLE", "n": "BIGINT", "note": "VARCHAR"
}]') AS figures)
"""


@dataclass(frozen=True, kw_only=True)
class Load:
    profile: str
    table_name: str
    fingerprint: str
    run_id: str
    note: str = ""  # what a reader must know about this profile's figures


def load_measurements(warehouse: Path, load: Load, figures: Path) -> None:
    """Make a JSON list of measurements the table's current ones. Earlier results stay as history."""
    key = {"table_name": load.table_name, "fingerprint": load.fingerprint}
    with transaction(warehouse) as connection:
        known = "SELECT 1 FROM measurements WHERE table_name = $table_name AND fingerprint = $fingerprint"
        if not connection.execute(known, key).fetchone():
            connection.execute(
                _INSERT_FIGURES, key | {"run_id": load.run_id, "figures": figures.read_text("utf-8")}
            )
        _make_current(connection, load)


def load_pairs(warehouse: Path, load: Load, parquet: Path) -> None:
    """Replace the table `pairs`: every row of the benchmark, kept or dropped, with its scores."""
    with transaction(warehouse) as connection:
        latest = "SELECT arg_max(fingerprint, loaded_at) FROM loads WHERE table_name = ?"
        if connection.execute(latest, [load.table_name]).fetchone() != (load.fingerprint,):
            literal_path = re.sub(r"[\[*?]", r"[\g<0>]", str(parquet))  # DuckDB reads a path as a pattern
            connection.execute(
                "CREATE OR REPLACE TABLE pairs AS FROM read_parquet(?, hive_partitioning = false)",
                [literal_path],
            )
        _make_current(connection, load)


def _make_current(connection: duckdb.DuckDBPyConnection, load: Load) -> None:
    now = datetime.now(UTC).replace(tzinfo=None)
    row = [load.profile, load.table_name, load.fingerprint, load.note, now]
    connection.execute("INSERT OR REPLACE INTO loads VALUES (?, ?, ?, ?, ?)", row)
