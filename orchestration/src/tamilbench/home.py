"""Where a run keeps things. Light enough for commands that only read."""

import re
from dataclasses import dataclass
from pathlib import Path

from tamil_text import InputError
from tamil_text.files import atomic_path

DEFAULT_HOME = Path("tamilbench-home")

_DAGSTER_SETTINGS = "telemetry: {enabled: false}\nnux: {enabled: false}\n"


@dataclass(frozen=True)
class Home:
    folder: Path

    @property
    def warehouse(self) -> Path:
        return self.folder / "warehouse.duckdb"

    @property
    def reviews(self) -> Path:
        return self.folder / "reviews"

    def step(self, name: str, fingerprint: str) -> Path:
        return self.folder / "steps" / name / fingerprint

    def release(self, name: str) -> Path:
        if not re.fullmatch(r"[A-Za-z0-9][\w.-]{0,63}", name):
            raise InputError(f"a release's name takes letters, digits, '.', '-' and '_', got {name!r}")
        return self.folder / "releases" / name

    def prepare_dagster(self) -> Path:
        """The folder of Dagster's run history."""
        settings = self.folder / "dagster" / "dagster.yaml"
        if not settings.exists():
            with atomic_path(settings) as draft:
                draft.write_text(_DAGSTER_SETTINGS, encoding="utf-8")
        return settings.parent
