"""A step's output: a folder named after the fingerprint of everything that went into it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from tamil_compute.hub import ModelFiles
from tamil_compute.measurement import Measurement
from tamil_text import InputError
from tamil_text.files import atomic_path, content_digest, fingerprint, read_json, write_json
from tamilbench.home import Home

ROWS, FIGURES, MODEL, RELEASE = "rows.parquet", "figures.json", "model", "release"
_RECORD = ".step.json"

Facts = dict[str, Any]  # small and JSON; shown in Dagster


class NotRun(Exception):
    """Raised by a step that has nothing to do, with the reason. Tables show it in place of figures."""


@dataclass(frozen=True)
class Artifact:
    folder: Path
    digest: str  # of the content, so that a step which gives the same result redoes nothing after it
    facts: Facts
    not_run: str

    @classmethod
    def open(cls, folder: Path) -> "Artifact":
        return cls(folder, **read_json(folder / _RECORD))

    def path(self, name: str) -> Path:
        """A file of the step. Asking a step that did not run passes its reason on."""
        if self.not_run:
            raise NotRun(self.not_run)
        return self.folder / name

    def rows(self) -> pl.DataFrame:
        return pl.read_parquet(self.path(ROWS), glob=False)

    def kept(self) -> pl.DataFrame:
        return self.rows().filter(pl.col("dropped").is_null())

    def figures(self) -> list[Measurement]:
        return [Measurement(**figure) for figure in read_json(self.path(FIGURES))]

    def model(self, name: str) -> ModelFiles:
        """The model that the step trained, under the name that tables give it."""
        return ModelFiles(name, self.path(MODEL), self.digest)


def reuse_or_build(
    home: Home, name: str, identity: object, build: Callable[[Path], Facts]
) -> tuple[Artifact, bool]:
    """The step's output, and whether it already stood."""
    folder = home.step(name, fingerprint(identity))
    stood = folder.exists()
    if not stood:
        with atomic_path(folder) as draft:
            draft.mkdir()
            try:
                facts, not_run = build(draft), ""
            except NotRun as reason:
                facts, not_run = {}, str(reason)
            digest = fingerprint(content_digest(draft), facts, not_run)
            write_json(draft / _RECORD, {"digest": digest, "facts": facts, "not_run": not_run})
    return Artifact.open(folder), stood


def make_current(home: Home, profile: str, name: str, artifact: Artifact) -> None:
    write_json(_pointer(home, profile, name), artifact.folder.name)


def current(home: Home, profile: str, name: str) -> Artifact:
    """What this profile's last run of the step gave."""
    pointer = _pointer(home, profile, name)
    folder = pointer.exists() and home.step(name, read_json(pointer))
    if not folder or not folder.exists():
        raise InputError(f"{name} has not been made for the profile {profile!r}; materialize it first")
    return Artifact.open(folder)


def _pointer(home: Home, profile: str, name: str) -> Path:
    return home.folder / "current" / fingerprint(profile) / f"{name}.json"
