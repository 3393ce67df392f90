"""Going through the steps in order, and looking for each one's output in place of making it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tamil_mt.cleaning.settings import REMOTE_PREFIXES
from tamil_text.files import content_digest
from tamilbench import artifacts, preflight
from tamilbench.bench import Bench
from tamilbench.encoders.evaluating import ENCODERS
from tamilbench.encoders.listing import Encoder
from tamilbench.graph import selected_assets
from tamilbench.home import Home
from tamilbench.models import is_on_hub
from tamilbench.partitions import Member
from tamilbench.planning.downloads import Downloads
from tamilbench.planning.estimates import Estimates
from tamilbench.planning.sizes import size_from_bytes, size_in_folder
from tamilbench.profiles.settings import TLMR, Profile
from tamilbench.recipes import RECIPES, UNUSED, Recipe

_MODEL_SETTINGS = ("translator.model", "scorer.model", "scorer.kiwi", "comet.model", "classifier.model")
_ENCODER_SETTINGS = ("leaderboard.encoders", "efficiency.models")


@dataclass(frozen=True)
class Work:
    step: str
    partition: str
    after: str  # a step that it reads, which has to run first; if that gives the same result, this one stands
    seconds: float


@dataclass
class Plan:
    steps: list[Work] = field(default_factory=list)
    finished: list[str] = field(default_factory=list)
    downloads: dict[str, int | None] = field(default_factory=dict)  # bytes, where the hub tells them
    hub_fault: str = ""
    hub_searches: list[str] = field(default_factory=list)  # which a run makes, and a plan does not


def plan_run(home: Home, profile: Profile, select: Sequence[str] = ()) -> Plan:
    planner = _Planner(Bench(Home(home.folder.resolve()), profile))
    for asset in selected_assets(select, profile):
        planner.visit(RECIPES[asset])
    return replace(planner.plan, hub_fault=planner.hub.fault)


class _Planner:
    def __init__(self, bench: Bench) -> None:
        self.bench, self.plan, self.hub = bench, Plan(), Downloads()
        self.standing: dict[str, Any] = {}  # an Artifact or a Gathered, by asset
        self.estimates = Estimates(bench.profile, self._model_size)

    def visit(self, recipe: Recipe) -> None:
        profile = self.bench.profile
        sources, lacks_model = self._check_needs(recipe.name)
        read = [name for name in recipe.upstream if profile.needs(recipe.name, name)]
        after = next((name for name in read if name not in self.standing), "")
        inputs = {
            name: self.standing.get(name, UNUSED) if name in read else UNUSED for name in recipe.upstream
        }
        due: Sequence[Member | None] = [None]
        if recipe.partitions:
            members = [*map(self._as_now, recipe.partitions.members(self.bench.home, profile))]
            found = recipe.gather(self.bench, inputs, members)
            due = found.due()
            if not due and not after:
                self.standing[recipe.name] = found
        elif not after and not lacks_model:  # a fingerprint would download the model
            artifact = artifacts.find(self.bench.home, recipe.name, recipe.basis(self.bench, inputs))
            if artifact:
                self.standing[recipe.name], due = artifact, []
        if profile.leaves_idle(recipe.group):
            return
        if recipe.partitions is ENCODERS:
            self.plan.hub_searches = [*profile.watch.authors, *profile.watch.searches]
        if recipe.name in self.standing:
            self.plan.finished.append(recipe.name)
        for member in due:
            seconds = self.estimates.seconds(recipe.name, member)
            self.plan.steps.append(Work(recipe.name, member.name if member else "", after, seconds))
            self.plan.downloads |= {source: self.hub.source_bytes(source) for source in sources}
            if isinstance(member, Encoder) and member.is_on_hub:
                self._lacks(member.location)

    def _check_needs(self, asset: str) -> tuple[list[str], bool]:
        """The step's remote sources, and whether a model of its has yet to be downloaded."""
        sources, lacks_model = [], False
        for need in preflight.needs(self.bench.profile, self.bench.home):
            if need.asset != asset:
                continue
            if need.value.startswith(REMOTE_PREFIXES):
                sources.append(need.value)
            elif need.setting in (*_MODEL_SETTINGS, *_ENCODER_SETTINGS) and is_on_hub(need.value):
                preflight.require(need._replace(check=self.hub.require))
                lacks_model |= need.setting in _MODEL_SETTINGS and self._lacks(need.value)
            else:
                preflight.require(need)
        return sources, lacks_model

    def _lacks(self, model: str) -> bool:
        found = self.hub.model(model)
        if not found.folder:
            self.plan.downloads[model] = found.n_bytes
        return not found.folder

    def _as_now(self, member: Member) -> Member:
        """An encoder with the revision that a run would find."""
        if not isinstance(member, Encoder):
            return member
        if member.location == TLMR:
            return replace(member, version=self.standing.get("tlmr_model", UNUSED).digest, obstacle="")
        if member.is_on_hub:
            revision = self.hub.model(member.location).revision
            if self.hub.fault or member.location in self.hub.refusals:  # it keeps its last revision
                return member
            return replace(member, version=revision, obstacle="")
        if member.folder and (member.settles_in_seconds or not member.obstacle):
            return replace(member, version=member.version or content_digest(member.folder), obstacle="")
        return member

    def _model_size(self, model: str) -> float:
        if not is_on_hub(model):
            return size_in_folder(Path(model)) if Path(model).is_dir() else 0
        found = self.hub.model(model)
        return size_in_folder(found.folder) if found.folder else size_from_bytes(found.n_bytes)
