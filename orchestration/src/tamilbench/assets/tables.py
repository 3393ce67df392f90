"""The paper's tables. Each is loaded into the warehouse."""

from dataclasses import replace

import efficiency_metrics
from tamil_compute.measurement import Measurement
from tamil_qa.accounting import count_rows
from tamil_qa.review.ratings import summarize_ratings
from tamil_qa.summary import summarize
from tamil_text.files import read_json
from tamilbench import models
from tamilbench.artifacts import Artifact
from tamilbench.assets.leaderboard import COUNTS
from tamilbench.steps import Step, step


def _not_run(metric: str, reason: str) -> list[Measurement]:
    return [Measurement(metric=metric, value=None, note=f"not run: {reason}")]


@step("tables", ["tamil-qa"])
def table_1(run: Step, english_pairs: Artifact) -> None:
    """The sizes of the English corpora."""
    run.write_figures(count_rows(english_pairs.rows()))


@step("tables", ["tamil-qa"])
def table_2(run: Step, tamil_benchmark: Artifact) -> None:
    """The sizes of the Tamil benchmark, and the pairs repaired and dropped by reason."""
    run.write_figures(count_rows(tamil_benchmark.rows()))


@step("tables", ["tamil-qa"])
def table_3(
    run: Step,
    round_trip_scores: Artifact,
    translator: Artifact,
    sentence_scorer: Artifact,
    english_classifier: Artifact,
) -> None:
    """Translation quality, for each corpus and sentence."""
    if round_trip_scores.not_run:
        return run.write_figures(_not_run("all", round_trip_scores.not_run))
    roles = {
        "translator": translator,
        "similarity": sentence_scorer,
        "classifier": english_classifier,
        "comet": round_trip_scores,
    }
    figures = summarize(
        round_trip_scores.rows(), {role: models.name_and_revision(a) for role, a in roles.items() if a.facts}
    )
    if english_classifier.not_run:
        figures += _not_run("agreement_rate", english_classifier.not_run)
    else:
        accuracies = (figure for figure in english_classifier.figures() if figure.metric == "accuracy")
        figures += [
            replace(figure, metric="classifier_accuracy", part="English test split") for figure in accuracies
        ]
    if not any(figure.metric.startswith("comet") for figure in figures):
        figures += _not_run("comet", "`comet.model` names none of Unbabel's models")
    run.write_figures(figures)


@step("tables", ["tamil-qa"])
def table_4(run: Step, human_reviews: Artifact, repaired_pairs: Artifact, corrected_pairs: Artifact) -> None:
    """Human ratings of this benchmark's translations."""
    run.write_figures(summarize_ratings(human_reviews.rows(), repaired_pairs.rows(), corrected_pairs.rows()))


@step("tables", ["efficiency-metrics"], lambda profile: profile.efficiency.masking)
def table_5(run: Step, masked_lm_counts: Artifact) -> None:
    """Masked-LM measures and the efficiency score."""
    if masked_lm_counts.not_run:
        return run.write_figures(_not_run("efficiency_score", masked_lm_counts.not_run))
    counts = [efficiency_metrics.ModelCounts(**one) for one in read_json(masked_lm_counts.path(COUNTS))]
    run.write_figures(efficiency_metrics.efficiency_table(counts, run.profile.efficiency.masking))


@step("tables", [])
def table_6(run: Step, fine_tuned_encoders: Artifact) -> None:
    """The leaderboard: paraphrase detection on the test split."""
    reason = fine_tuned_encoders.not_run
    run.write_figures(_not_run("accuracy", reason) if reason else fine_tuned_encoders.figures())


@step("tables", [])
def pairs(run: Step, tamil_benchmark: Artifact, round_trip_scores: Artifact) -> None:
    """Every pair, kept or dropped, with all its scores: the warehouse's table `pairs`."""
    rows, key = tamil_benchmark.rows(), ["source", "split", "id"]
    if not round_trip_scores.not_run:
        scores = round_trip_scores.rows().drop(set(rows.columns) - set(key))
        rows = rows.join(scores, on=key, how="left", maintain_order="left")
    run.write_rows(rows)
