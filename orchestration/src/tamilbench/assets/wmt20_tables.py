"""The WMT20 paper's tables. Each is loaded into the warehouse."""

from collections.abc import Callable
from dataclasses import replace

from tamil_compute.measurement import Measurement
from tamil_mt.cleaning.results import cleaning_table, read_reports
from tamil_text.files import read_json
from tamilbench.artifacts import Artifact, NotRun
from tamilbench.assets.tables import not_run
from tamilbench.assets.wmt20 import NO_STUDY, TEXT, TRANSLATIONS, held_out_text, open_study
from tamilbench.partitions import Gathered
from tamilbench.profiles.settings import Profile
from tamilbench.steps import Step, step

_PACKAGE = ["tamil-mt"]


def _write(run: Step, metric: str, measure: Callable[[], list[Measurement]]) -> None:
    try:
        if not run.profile.wmt20.enabled:
            raise NotRun(NO_STUDY)
        run.write_figures(measure())
    except NotRun as reason:
        run.write_figures(not_run(metric, str(reason)))


@step("tables", _PACKAGE, lambda profile: profile.wmt20.cleaning)
def wmt_table_1(run: Step, wmt_parallel_text: Artifact) -> None:
    """The parallel corpora, and what each rule rejected."""
    _write(run, "kept", lambda: cleaning_table(read_reports(wmt_parallel_text.path(TEXT))))


@step("tables", _PACKAGE, lambda profile: profile.wmt20.cleaning)
def wmt_table_2(run: Step, wmt_tamil_text: Artifact) -> None:
    """The Tamil corpora, and what each rule rejected."""
    _write(run, "kept", lambda: cleaning_table(read_reports(wmt_tamil_text.path(TEXT))))


def _recipe(profile: Profile) -> object:
    names = ("training", "reverse_layers", "in_domain", "fine_tuning", "search", "beams")
    return {name: getattr(profile.wmt20, name) for name in names} | {"experiments": profile.wmt20.running}


@step("tables", _PACKAGE, _recipe)
def wmt_table_3(
    run: Step, wmt_systems: Gathered, wmt_translations: Artifact, wmt_test_sets: Artifact
) -> None:
    """Each experiment's BLEU and chrF, with intervals and a test against the leader."""

    def measure() -> list[Measurement]:
        from tamil_mt.study.tables import scores_table

        tests = held_out_text(wmt_test_sets).test_sets
        systems = {name: one.description for name, one in run.profile.wmt20.running.items()}
        figures = scores_table(read_json(wmt_translations.path(TRANSLATIONS)), tests, systems)
        trained = wmt_systems.done()
        figures = [replace(one, model_revision=trained[one.model].digest) for one in figures]
        return figures + wmt_systems.missing_figures("bleu")

    _write(run, "bleu", measure)


@step("tables", _PACKAGE, lambda p: {one.segmenter: one.segmentation for one in p.wmt20.running.values()})
def wmt_table_4(
    run: Step,
    wmt_segmenters: Artifact,
    wmt_parallel_text: Artifact,
    wmt_test_sets: Artifact,
    wmt_tamil_text: Artifact,
) -> None:
    """The cases of புத்தகம் under each method of segmenting."""

    def measure() -> list[Measurement]:
        from tamil_mt.study.tables import segmentation_table

        return segmentation_table(open_study(run, wmt_parallel_text, wmt_test_sets, wmt_tamil_text))

    _write(run, "pieces", measure)


@step("tables", _PACKAGE, lambda profile: {"words": profile.wmt20.words})
def wmt_table_5(run: Step, wmt_translations: Artifact, wmt_test_sets: Artifact) -> None:
    """How each experiment translated the test sentences that hold a word."""

    def measure() -> list[Measurement]:
        from tamil_mt.study.tables import lookup_table

        tests = held_out_text(wmt_test_sets).test_sets
        translations = read_json(wmt_translations.path(TRANSLATIONS))
        if figures := lookup_table(translations, tests, run.profile.wmt20.words):
            return figures
        raise NotRun("no test sentence holds any of `wmt20.words`")

    _write(run, "translation", measure)
