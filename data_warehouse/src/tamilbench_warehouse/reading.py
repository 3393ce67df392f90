"""Reading the warehouse, also while a run is writing it."""

from pathlib import Path
from typing import Any

import duckdb

from tamil_text.errors import InputError, nearest_hint
from tamilbench_warehouse.connection import reading

Rows = list[dict[str, Any]]

TITLES = {
    "table_1": "Table 1. The English corpora",
    "table_2": "Table 2. The Tamil benchmark",
    "repairs_and_drops": "Pairs repaired and dropped",
    "table_3": "Table 3. Translation quality",
    "table_4": "Table 4. Human evaluation",
    "table_5": "Table 5. Masked-LM efficiency",
    "table_6": "Table 6. Paraphrase detection",
}


def query(warehouse: Path, sql: str) -> Rows:
    with reading(warehouse) as connection:
        try:
            result = connection.execute(sql)
            names = [column[0] for column in result.description] if result else []
            # A join can give two columns one name.
            names = [f"{name}_{n + 1}" if name in names[:n] else name for n, name in enumerate(names)]
            return [dict(zip(names, row, strict=True)) for row in result.fetchall()] if names else []
        except duckdb.Error as error:
            raise InputError(" ".join(str(error).split("\n\n")[0].split())) from None


def read_view(warehouse: Path, name: str) -> Rows:
    """A table or view by name; `6` and `table6` mean `table_6`."""
    known = [row["name"] for row in query(warehouse, "SHOW TABLES")]
    spellings = {view.replace("_", ""): view for view in known}
    key = name.casefold().replace("_", "").replace("-", "").replace(" ", "")
    view = spellings.get(key) or spellings.get(f"table{key}")
    if view is None:
        raise InputError(f"there is no table {name!r}. {nearest_hint(name, known)}")
    quoted = view.replace('"', '""')
    return query(warehouse, f'FROM "{quoted}"')
