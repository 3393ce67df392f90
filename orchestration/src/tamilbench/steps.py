"""`@step` turns a function that writes files into an asset that is skipped while its fingerprint stands."""

import inspect
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import dagster as dg
import polars as pl

import tamilbench_warehouse as warehouse
from tamil_compute.measurement import Measurement
from tamil_text.files import write_json
from tamilbench import artifacts
from tamilbench.artifacts import FIGURES, ROWS, Artifact, Facts
from tamilbench.bench import Bench
from tamilbench.home import Home
from tamilbench.metadata import describe
from tamilbench.profiles.settings import Profile

Body = Callable[..., Facts | None]

_EVERY_STEP = ("tamilbench", "tamil-text", "tamil-compute")
_UNUSED = Artifact(Path(), digest="", facts={}, not_run="this profile does not use it")


@dataclass(frozen=True)
class Step:
    """What a step's function is handed. Its other parameters name the assets that it reads."""

    profile: Profile
    home: Home
    output: Path
    code_version: str

    def write_rows(self, rows: pl.DataFrame) -> None:
        rows.write_parquet(self.output / ROWS)

    def write_figures(self, figures: Sequence[Measurement]) -> None:
        write_json(self.output / FIGURES, figures)

    def part(self, name: str, identity: object, build: Callable[[Path], Facts]) -> Artifact:
        """A piece of the step with a fingerprint of its own, such as one encoder among several."""
        return artifacts.reuse_or_build(self.home, name, (identity, self.code_version), build)[0]


def step(
    group: str,
    packages: Sequence[str],
    uses: Callable[[Profile], object] = lambda profile: None,
    *,
    reads_home: Callable[[Home, Profile], object] = lambda home, profile: None,
    name: str | None = None,
) -> Callable[[Body], dg.AssetsDefinition]:
    """`uses` returns every setting, model revision and file digest that the step reads from the profile.

    The assets of the group "tables" are loaded into the warehouse.
    """
    code_version = ", ".join(f"{package} {version(package)}" for package in (*_EVERY_STEP, *packages))

    def as_asset(body: Body) -> dg.AssetsDefinition:
        key = name or body.__name__
        upstream = list(inspect.signature(body).parameters)[1:]

        @dg.asset(
            name=key, group_name=group, deps=upstream, description=body.__doc__, code_version=code_version
        )
        def asset(context: dg.AssetExecutionContext, bench: Bench) -> dg.MaterializeResult:
            home, profile = bench.home, bench.profile
            inputs = [
                artifacts.current(home, profile.name, source) if profile.needs(key, source) else _UNUSED
                for source in upstream
            ]

            def build(output: Path) -> Facts:
                print(f"making {key}", file=sys.stderr, flush=True)
                return body(Step(profile, home, output, code_version), *inputs) or {}

            identity = (
                code_version,
                uses(profile),
                reads_home(home, profile),
                [one.digest for one in inputs],
            )
            artifact, stood = artifacts.reuse_or_build(home, key, identity, build)
            artifacts.make_current(home, profile.name, key, artifact)
            if artifact.not_run and not stood:
                print(f"  not run: {artifact.not_run}", file=sys.stderr)
            if group == "tables":
                _load(home, profile, key, artifact, context.run.run_id)
            metadata: Facts = describe(artifact) | {"reused": stood, "profile": profile.name}
            return dg.MaterializeResult(data_version=dg.DataVersion(artifact.digest), metadata=metadata)

        return asset

    return as_asset


def _load(home: Home, profile: Profile, name: str, artifact: Artifact, run_id: str) -> None:
    load = warehouse.Load(
        profile=profile.name,
        table_name=name,
        fingerprint=artifact.folder.name,
        run_id=run_id,
        note=profile.note,
    )
    if artifact.path(FIGURES).exists():
        warehouse.load_measurements(home.warehouse, load, artifact.path(FIGURES))
    else:
        warehouse.load_pairs(home.warehouse, load, artifact.path(ROWS))
