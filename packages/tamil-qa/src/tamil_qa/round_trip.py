"""The paper's per-row checks (section 4.4.1): surface measures, the round trip, and classifier agreement."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import polars as pl
import sacrebleu

from tamil_qa.sides import sides_of, stacked, with_stacked
from tamil_text import normalize

if TYPE_CHECKING:
    from paraphrase_models import PairClassifier
    from tamil_mt import Translates
    from tamil_qa.comet import Comet
    from tamil_qa.similarity.scorer import Similarity


def add_surface_measures(rows: pl.DataFrame) -> pl.DataFrame:
    """Tamil's length over English's, in words and characters; for a pair, Self-BLEU each way (0 to 1)."""
    english, tamil = (
        pl.Series(map(normalize, stacked(rows, name)), dtype=pl.String) for name in ("sentence", "tamil")
    )
    for name, unit in [("word_ratio", r"\S+"), ("character_ratio", ".")]:
        ratios = tamil.str.count_matches(unit) / english.str.count_matches(unit).replace(0, None)
        rows = with_stacked(rows, name, ratios.to_list(), pl.Float64)
    if len(sides_of(rows)) == 2:
        bleu = sacrebleu.BLEU(effective_order=True)
        others = [*tamil[rows.height :], *tamil[: rows.height]]
        scores = [
            bleu.sentence_score(one, [other]).score / 100 for one, other in zip(tamil, others, strict=True)
        ]
        rows = with_stacked(rows, "self_bleu", scores, pl.Float64)
    return rows


def add_back_translations(rows: pl.DataFrame, translator: "Translates") -> pl.DataFrame:
    """`back1` and `back2`; null where supplied translations have none."""
    translations = translator.translate(stacked(rows, "tamil"), "en")
    return with_stacked(rows, "back", [one.text or None for one in translations], pl.String)


def add_round_trip_scores(
    rows: pl.DataFrame,
    similarity: "Similarity",
    classifier: "PairClassifier | None" = None,
    comet: "Comet | None" = None,
) -> pl.DataFrame:
    """Everything that is measured on back-translations, with the models that are given."""
    rows = _where_back_translated(rows, "back_similarity", similarity.cosines, ["sentence", "back"])
    if classifier:
        rows = _add_classifier_verdicts(rows, classifier)
    return _add_comet(rows, comet) if comet else rows


def _add_comet(rows: pl.DataFrame, comet: "Comet") -> pl.DataFrame:
    """Set-up 1 scores a Tamil hypothesis against an English reference, so never filter on it."""
    metric = "comet" if comet.is_official else "custom_metric"
    rows = _where_back_translated(rows, f"{metric}_setup1_", comet.score, ["sentence", "tamil", "back"])
    return _where_back_translated(rows, f"{metric}_setup2_", comet.score, ["tamil", "back", "sentence"])


def _add_classifier_verdicts(rows: pl.DataFrame, classifier: "PairClassifier") -> pl.DataFrame:
    """`agrees`: the verdict survived. `flipped`: a right one went wrong; null where it never was right."""
    complete = rows.drop_nulls(["back1", "back2"])
    verdicts = []
    for name in ("sentence", "back"):
        pairs = complete.select(f"{name}1", f"{name}2").rows()
        verdict = dict(zip(pairs, (int(p >= 0.5) for p in classifier.probabilities(pairs)), strict=True))
        verdicts.append(
            pl.Series([verdict.get(p) for p in rows.select(f"{name}1", f"{name}2").rows()], dtype=pl.Int8)
        )
    rows = rows.with_columns(verdict_english=verdicts[0], verdict_back=verdicts[1])
    english, back = pl.col("verdict_english"), pl.col("verdict_back")
    label = pl.col("label") if "label" in rows.columns else pl.lit(None)
    return rows.with_columns(agrees=english == back, flipped=pl.when(english == label).then(back != label))


def _where_back_translated(
    rows: pl.DataFrame, name: str, measure: Callable[..., list[float]], inputs: list[str]
) -> pl.DataFrame:
    present = [row for row, back in enumerate(stacked(rows, "back")) if back]
    columns = [stacked(rows, column) for column in inputs]
    found = dict(
        zip(present, measure(*([column[row] for row in present] for column in columns)), strict=True)
    )
    return with_stacked(rows, name, [found.get(row) for row in range(len(columns[0]))], pl.Float64)
