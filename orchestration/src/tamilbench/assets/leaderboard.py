"""Encoders, fine-tuned on the benchmark and measured as masked language models."""

from dataclasses import asdict, replace
from statistics import fmean

import efficiency_metrics
import paraphrase_models
from tamil_qa.release import read_release
from tamil_qa.sides import stacked
from tamil_text.files import content_digest, fingerprint, write_json
from tamil_text.streams import source_digest, stream_lines
from tamilbench import models
from tamilbench.artifacts import MODEL, Artifact, Facts, NotRun
from tamilbench.fine_tuning import fine_tune_and_test
from tamilbench.home import Home
from tamilbench.profiles.settings import Profile
from tamilbench.steps import Step, step

COUNTS = "counts.json"


def _pinned_release(home: Home, profile: Profile) -> object:
    name = profile.leaderboard.release
    return name and (name, content_digest(home.release(name)))


@step("leaderboard", ["tamil-qa"], reads_home=_pinned_release)
def leaderboard_pairs(run: Step, tamil_benchmark: Artifact) -> Facts:
    """What encoders are ranked on: the benchmark as it is now, or the release that the profile pins."""
    release = run.profile.leaderboard.release
    pairs = read_release(run.home.release(release)) if release else tamil_benchmark.kept()
    run.write_rows(pairs.select("source", "id", "split", "tamil1", "tamil2", "label"))
    return {"release": release or "none"}


@step(
    "leaderboard",
    ["paraphrase-models"],
    lambda p: (p.leaderboard.training, [*map(models.revision, p.leaderboard.encoders)]),
)
def fine_tuned_encoders(run: Step, leaderboard_pairs: Artifact, tlmr_model: Artifact) -> Facts:
    """Each encoder fine-tuned and tested. Adding one leaves the others' results standing."""
    section, pairs = run.profile.leaderboard, leaderboard_pairs.rows()
    if not section.encoders:
        raise NotRun("`leaderboard.encoders` is empty")
    trained = {
        encoder.name: fine_tune_and_test(run, encoder, pairs, ("tamil1", "tamil2"), section.training)
        for encoder in models.open_encoders(section.encoders, tlmr_model)
    }
    train, test = pairs.filter(split="train"), pairs.filter(split="test")
    always = [fmean(train["label"])] * test.height
    baseline = paraphrase_models.classification_metrics(list(test["label"]), always, list(test["source"]))
    figures = [figure for _, own in trained.values() for figure in own]
    run.write_figures(figures + [replace(figure, model="majority class") for figure in baseline])
    return {
        "models": {
            name: one.path(MODEL).relative_to(run.home.folder).as_posix()
            for name, (one, _) in trained.items()
        }
    }


def _efficiency_settings(profile: Profile) -> object:
    section = profile.efficiency
    return (
        section.masking,
        section.text and source_digest(section.text),
        [*map(models.revision, profile.efficiency_models)],
    )


@step("leaderboard", ["efficiency-metrics"], _efficiency_settings)
def masked_lm_counts(run: Step, leaderboard_pairs: Artifact, tlmr_model: Artifact) -> Facts:
    """Each model's guesses at the same hidden words, counted line by line."""
    section = run.profile.efficiency
    lines = list(
        stream_lines(section.text)
        if section.text
        else stacked(leaderboard_pairs.rows().filter(split="test"), "tamil")
    )
    if not run.profile.efficiency_models or not lines:
        raise NotRun("`efficiency.models` is empty" if lines else "there is no Tamil text to measure on")
    counts = [
        run.part(
            "masked_lm",
            (files.name, files.revision, section.masking, fingerprint(lines)),
            lambda _, files=files: asdict(efficiency_metrics.measure_model(files, lines, section.masking)),  # type: ignore[misc]
        ).facts
        for files in models.open_encoders(run.profile.efficiency_models, tlmr_model)
    ]
    write_json(run.output / COUNTS, counts)
    return {
        "lines": len(lines),
        "text": "the profile's" if section.text else "the test split's machine translations",
    }
