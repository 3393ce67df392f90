"""A user's file as the table that the checks work on, and the results back in the user's terms."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from tamil_text import InputError, normalize
from tamil_text.tables import PARALLEL_COLUMNS, Table, read_table


@dataclass(frozen=True)
class UserTable:
    table: Table
    rows: pl.DataFrame  # as `tamil_qa.sides` describes
    targets: list[str]  # the file's names for its Tamil columns

    @classmethod
    def read(
        cls, path: Path, source: str, target: str, extra: Sequence[str] = (), strict: bool = False
    ) -> "UserTable":
        """`source` and `target` each name one column, or two with a comma between.

        Unless `strict`, a `label` or `split` column that means something else is passed over.
        """
        sources, targets = source.split(","), target.split(",")
        if len(sources) != len(targets) or len(sources) > 2:
            raise InputError("give one --source and one --target column, or two of each as A,B")
        table = read_table(
            path, {name: PARALLEL_COLUMNS.get(name, [name]) for name in [*sources, *targets, *extra]}
        )
        columns = {}
        for side, names in enumerate(zip(sources, targets, strict=True), 1):
            for role, name in zip(("sentence", "tamil"), names, strict=True):
                columns[f"{role}{side}"] = pl.Series(map(normalize, table.texts(name)), dtype=pl.String)
        rows = pl.DataFrame(columns)
        if rows.is_empty():
            raise InputError(f"{path} has no rows")
        if rows["sentence1"].str.contains(r"\p{Tamil}").sum() > max(
            rows.height / 2, rows["tamil1"].str.contains(r"\p{Tamil}").sum()
        ):
            raise InputError(
                f"{path}: column {sources[0]!r} is in Tamil; --source is the English and --target the Tamil"
            )
        rows = rows.with_columns(split=pl.lit("train"))
        with nullcontext() if strict else suppress(InputError):
            if len(sources) == 2 and (label := table.find("label", "is_duplicate")):
                rows = rows.with_columns(label=pl.Series(table.labels(label), dtype=pl.Int8))
            rows = rows.with_columns(split=pl.Series([split or "train" for split in table.splits()]))
        names_corpora = table.find("source") not in (None, *map(table.column, sources))
        rows = rows.with_columns(
            source=pl.Series(table.texts("source")) if names_corpora else pl.lit(path.stem),
            id=pl.Series(table.texts("id") if table.find("id") else list(map(str, table.row_numbers))),
        )
        return cls(table, rows, [table.column(name) for name in targets])

    def with_results(self, results: Mapping[str, pl.Series]) -> pl.DataFrame:
        """The file's own columns, and the results. Lists of names become one cell, with commas between."""
        flat = {
            name: column.list.join(",") if column.dtype == pl.List else column
            for name, column in results.items()
        }
        return self.table.with_columns({name: column.to_list() for name, column in flat.items()})
