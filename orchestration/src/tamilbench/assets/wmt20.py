"""The WMT20 study: its text, its shared steps, and a partition for each experiment."""

import shutil
from dataclasses import dataclass, replace

import polars as pl

from tamil_mt import cleaning, study
from tamil_mt.cleaning import ParallelSource
from tamil_mt.cleaning.settings import Pair, name_or_digest
from tamil_mt.study import Experiment
from tamil_text.files import write_json
from tamilbench.artifacts import MODEL, ROWS, Artifact, Facts, NotRun
from tamilbench.home import Home
from tamilbench.partitions import Gathered, Member, Partitions
from tamilbench.profiles.settings import Profile
from tamilbench.steps import Step, step

TEXT, TRANSLATIONS = "text", "translations.json"
NO_STUDY = "the profile has no `wmt20` study"

_PACKAGE = ["tamil-mt"]
_PAIR = {"en": pl.String, "ta": pl.String}


@dataclass(frozen=True, kw_only=True)
class System(Member):
    experiment: Experiment


def _systems(home: Home, profile: Profile) -> list[System]:
    section = profile.wmt20

    def version(one: Experiment) -> object:
        tuning = one.fine_tuned and (section.in_domain, section.fine_tuning, section.search)
        return one, tuning, one.back_translation == "tagged" and section.reverse_layers

    return [System(name=name, version=version(one), experiment=one) for name, one in section.running.items()]


EXPERIMENTS = Partitions("experiments", _systems, after=("wmt_segmenters", "wmt_back_translations"))


def held_out_text(tests: Artifact) -> "study.StudyData":
    rows = tests.rows()
    sets: dict[str, list[Pair]] = {
        name: part.select(*_PAIR).rows() for (name,), part in rows.group_by("set", maintain_order=True)
    }
    return study.StudyData(corpora={}, tamil=[], dev=sets.pop("", []), tests=sets)


def open_study(run: Step, pairs: Artifact, tests: Artifact, tamil: Artifact | None = None) -> "study.Study":
    """Its folder keeps each model by content, so a step that asks for one again only copies it."""
    data = replace(
        held_out_text(tests),
        corpora=cleaning.read_cleaned_pairs(pairs.path(TEXT)),
        tamil=cleaning.read_cleaned_text(tamil.path(TEXT)) if tamil and not tamil.not_run else [],
    )
    # A study refuses experiments whose Tamil text it lacks.
    settings = run.profile.wmt20 if tamil else replace(run.profile.wmt20, experiments=[], own_experiments=[])
    return study.Study(run.home.study, data, settings)


@step("wmt20", _PACKAGE, lambda profile: [source.identity for source in profile.wmt20.held_out])
def wmt_test_sets(run: Step) -> None:
    """The test sets as they are written. The development set is the one without a name."""
    if not run.profile.wmt20.enabled:
        raise NotRun(NO_STUDY)
    rows = [
        (source.name if place else "", *pair)
        for place, source in enumerate(run.profile.wmt20.held_out)
        for pair in cleaning.read_parallel(source)
    ]
    run.write_rows(pl.DataFrame(rows, {"set": pl.String} | _PAIR, orient="row"))


@step("wmt20", _PACKAGE, lambda p: ([source.identity for source in p.wmt20.in_order], p.wmt20.cleaning))
def wmt_parallel_text(run: Step, wmt_test_sets: Artifact) -> Facts:
    """The parallel corpora, cleaned and without test sentences, and their rejected rows."""
    section, tests = run.profile.wmt20, ParallelSource(path=str(wmt_test_sets.path(ROWS)))
    reports = cleaning.clean_parallel(section.in_order, run.output / TEXT, section.cleaning, [tests])
    return {"pairs": sum(report.kept for report in reports)}


@step("wmt20", _PACKAGE, lambda p: (p.wmt20.tamil, [*map(name_or_digest, p.wmt20.tamil)], p.wmt20.cleaning))
def wmt_tamil_text(run: Step, wmt_test_sets: Artifact) -> Facts:
    """The Tamil text to back-translate, cleaned likewise."""
    section, tests = run.profile.wmt20, ParallelSource(path=str(wmt_test_sets.path(ROWS)))
    if not section.tamil:
        raise NotRun("`wmt20.tamil` is not set")
    reports = cleaning.clean_monolingual(section.tamil, run.output / TEXT, section.cleaning, [tests])
    return {"sentences": sum(report.kept for report in reports)}


@step("wmt20", _PACKAGE, lambda profile: [one.segmentation for one in profile.wmt20.running.values()])
def wmt_segmenters(run: Step, wmt_parallel_text: Artifact, wmt_test_sets: Artifact) -> Facts:
    """One segmenter for each setting that an experiment has."""
    opened = open_study(run, wmt_parallel_text, wmt_test_sets)
    settings = dict.fromkeys(one.segmentation for one in run.profile.wmt20.running.values())
    for one in settings:
        name = f"{one.method}-{one.vocab_size}" + "-joint" * one.joint
        shutil.copytree(opened.segmenter(one), run.output / name)
    return {"segmenters": len(settings)}


def _needs_reverse_model(profile: Profile) -> bool:
    return profile.wmt20.back_translates or bool(profile.study_system)


@step("wmt20", _PACKAGE, lambda p: _needs_reverse_model(p) and (p.wmt20.training, p.wmt20.reverse_layers))
def wmt_reverse_model(run: Step, wmt_parallel_text: Artifact, wmt_test_sets: Artifact) -> None:
    """The translator into English."""
    if run.profile.wmt20.enabled and not _needs_reverse_model(run.profile):
        raise NotRun("no experiment back-translates")
    shutil.copytree(open_study(run, wmt_parallel_text, wmt_test_sets).reverse_model(), run.output / MODEL)


@step("wmt20", _PACKAGE, lambda profile: profile.wmt20.back_translates, on_cluster=True)
def wmt_back_translations(
    run: Step,
    wmt_parallel_text: Artifact,
    wmt_test_sets: Artifact,
    wmt_tamil_text: Artifact,
    wmt_reverse_model: Artifact,
) -> None:
    """The Tamil text with the reverse model's English."""
    if run.profile.wmt20.enabled and not run.profile.wmt20.back_translates:
        raise NotRun("no experiment back-translates")
    pairs = open_study(run, wmt_parallel_text, wmt_test_sets, wmt_tamil_text).back_translations()
    run.write_rows(pl.DataFrame(pairs, _PAIR, orient="row"))


@step("wmt20", _PACKAGE, lambda profile: profile.wmt20.training, partitions=EXPERIMENTS)
def wmt_systems(
    run: Step, wmt_parallel_text: Artifact, wmt_test_sets: Artifact, wmt_tamil_text: Artifact
) -> Facts:
    """An experiment's translator."""
    opened = open_study(run, wmt_parallel_text, wmt_test_sets, wmt_tamil_text)
    shutil.copytree(opened.system(run.member.experiment), run.output / MODEL)
    return {"system": run.member.experiment.description}


@step("wmt20", _PACKAGE, lambda profile: profile.wmt20.beams, on_cluster=True)
def wmt_translations(run: Step, wmt_systems: Gathered, wmt_test_sets: Artifact) -> None:
    """Each system's Tamil for each test set."""
    if not wmt_systems.done():
        raise NotRun("no experiment has been run")
    tests = held_out_text(wmt_test_sets).test_sets
    done = {
        name: study.translate_tests(system.path(MODEL), tests, run.profile.wmt20)
        for name, system in wmt_systems.done().items()
    }
    write_json(run.output / TRANSLATIONS, done)
