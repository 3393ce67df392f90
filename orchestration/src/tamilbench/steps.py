"""`@step` turns a function that writes files into an asset that is skipped while its fingerprint stands."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from typing import Any

import dagster as dg

from tamil_compute.cluster import connected
from tamilbench import artifacts
from tamilbench.artifacts import Artifact, Facts
from tamilbench.bench import Bench, BenchResource
from tamilbench.home import Home
from tamilbench.metadata import describe
from tamilbench.partitions import Partitions
from tamilbench.profiles.settings import Profile
from tamilbench.recipes import RECIPES, Recipe, Step
from tamilbench.warehousing import load_table

__all__ = ["Step", "step"]

Body = Callable[..., Facts | None]

_EVERY_STEP = ("tamilbench", "tamil-text", "tamil-compute")


@cache
def _version(package: str) -> str:
    """A patch release changes no result, so it leaves finished steps standing."""
    major, minor, *_ = version(package).split(".")
    return f"{major}.{minor}.0"


def step(
    group: str,
    packages: Sequence[str],
    uses: Callable[[Profile], object] = lambda profile: None,
    *,
    reads_home: Callable[[Home, Profile], object] = lambda home, profile: None,
    name: str | None = None,
    partitions: Partitions | None = None,
    only: Callable[[Any], bool] = lambda member: True,
    member_uses: Callable[[Profile, Any], object] = lambda profile, member: None,
    optional_inputs: bool = False,
    on_cluster: bool = False,
    ahead: Callable[..., None] | None = None,
    publish: Callable[[Home, Artifact], None] = lambda home, artifact: None,
) -> Callable[[Body], dg.AssetsDefinition]:
    """`uses` returns every setting, model revision and file digest that the step reads from the profile.

    With `partitions`, the function runs once for each member that `only` accepts, as `run.member`, and a
    step that reads the asset gets a `Gathered`. That step cannot be partitioned itself.
    With `on_cluster`, its models run on the profile's cluster, if there is one; `ahead(profile, members,
    *inputs)` may then start all the members that are due. `publish` is called also when the output stood.
    The assets of the group "tables" are loaded into the warehouse, with `uses` as their settings.
    """

    def as_asset(body: Body) -> dg.AssetsDefinition:
        recipe = Recipe(
            name=name or body.__name__,
            group=group,
            body=body,
            code_version=", ".join(f"{package} {_version(package)}" for package in (*_EVERY_STEP, *packages)),
            uses=uses,
            reads_home=reads_home,
            partitions=partitions,
            only=only,
            member_uses=member_uses,
            optional_inputs=optional_inputs,
            on_cluster=on_cluster,
            ahead=ahead,
        )
        RECIPES[recipe.name] = recipe

        @dg.asset(
            name=recipe.name,
            group_name=group,
            deps=recipe.dependencies,
            description=body.__doc__,
            code_version=recipe.code_version,
            partitions_def=partitions.definition if partitions else None,
        )
        def asset(context: dg.AssetExecutionContext, bench: BenchResource) -> dg.MaterializeResult:
            if partitions and context.has_partition_key:
                return _make_partition(recipe, partitions, bench, context.partition_key)
            if partitions:
                return _make_every_partition(recipe, partitions, bench, context)
            artifact, stood = recipe.make(bench)
            artifacts.make_current(bench.home, bench.profile.name, recipe.name, artifact)
            if group == "tables":
                load_table(recipe, bench, artifact, context.run.run_id)
            publish(bench.home, artifact)
            return _result(bench, artifact, stood)

        return asset

    return as_asset


def _result(bench: Bench, artifact: Artifact, stood: bool) -> dg.MaterializeResult:
    metadata: Facts = describe(artifact) | {"reused": stood, "profile": bench.profile.name}
    return dg.MaterializeResult(data_version=dg.DataVersion(artifact.digest), metadata=metadata)


def _members(partitions: Partitions, bench: Bench, key: str | None) -> Sequence[Any]:
    if partitions.name not in bench.refreshed:
        partitions.refresh(bench.home, bench.profile, key)
        bench.refreshed.add(partitions.name)
    return partitions.members(bench.home, bench.profile)


def _make_partition(recipe: Recipe, partitions: Partitions, bench: Bench, key: str) -> dg.MaterializeResult:
    member = next((one for one in _members(partitions, bench, key) if one.key == key), None)
    if not member or not recipe.only(member):
        return dg.MaterializeResult(metadata={"not run": "the profile does not ask for it"})
    if member.obstacle:
        return dg.MaterializeResult(metadata={"not run": member.obstacle})
    return _result(bench, *recipe.make(bench, member))


def _make_every_partition(
    recipe: Recipe, partitions: Partitions, bench: Bench, context: dg.AssetExecutionContext
) -> dg.MaterializeResult:
    """A run that names no partition makes them all, which spares a Dagster run for each."""
    members = _members(partitions, bench, None)
    partitions.register(context.instance, members)
    if recipe.ahead and bench.profile.cluster.address and len(due := recipe.gather(bench).due()) > 1:
        with connected(bench.profile.cluster), suppress(artifacts.NotRun):
            recipe.ahead(bench.profile, due, *recipe.inputs(bench).values())
    for member in filter(recipe.only, members):
        if member.obstacle:
            print(f"{recipe.name} leaves out {member.name}: {member.obstacle}", file=sys.stderr)
            continue
        try:
            result = _result(bench, *recipe.make(bench, member))
        except artifacts.TryLater as fault:
            print(f"  left for the next run: {fault}", file=sys.stderr)
            continue
        context.log_event(
            dg.AssetMaterialization(recipe.name, metadata=result.metadata, partition=member.key)
        )
    gathered = recipe.gather(bench)
    metadata: Facts = {"done": list(gathered.done()), "without figures": gathered.notes()}
    return dg.MaterializeResult(data_version=dg.DataVersion(gathered.digest), metadata=metadata)
