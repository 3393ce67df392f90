"""The DuckDB warehouse: one loader, and readers that never hold it for long."""

from tamilbench_warehouse.loading import Load, load_measurements, load_pairs
from tamilbench_warehouse.reading import TITLES, query, read_view

__all__ = ["TITLES", "Load", "load_measurements", "load_pairs", "query", "read_view"]
