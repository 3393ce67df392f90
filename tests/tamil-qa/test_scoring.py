import numpy as np
import polars as pl
import pytest

from tamil_mt import Translation, Translator
from tamil_qa import QualityScorer, Similarity, Subsets, repair
from tamil_qa.cli import app
from tamil_qa.quality.anchors import anchor_pairs
from tamil_qa.quality.signals import translator_signals
from tamil_qa.repairing import repair_rows
from tamil_qa.round_trip import add_round_trip_scores, add_surface_measures
from tamil_qa.subsets import choose_subsets
from tamil_qa.summary import summarize
from tamil_text import InputError
from tamil_text.tables import read_table, write_table


@pytest.fixture(scope="module")
def similarity(trained):
    return Similarity(trained("sentence_scorer"))


def reference_cosines(folder, english, tamil):
    from sentence_transformers import SentenceTransformer

    vectors = SentenceTransformer(str(folder)).encode([*english, *tamil], normalize_embeddings=True)
    return (vectors[: len(english)] * vectors[len(english) :]).sum(1)


def test_the_trained_scorer_matches_sentence_transformers_and_finds_translations(similarity, parallel):
    english, tamil = zip(*parallel[:30], strict=True)
    right = np.array(similarity.cosines(english, tamil))
    assert right == pytest.approx(reference_cosines(similarity.files.folder, english, tamil), abs=0.01)
    assert (right > similarity.cosines(english, tamil[1:] + tamil[:1])).all()


@pytest.mark.hub
def test_labse_matches_sentence_transformers_and_quality_prefers_right_translations(from_hub):
    labse = Similarity(from_hub("sentence-transformers/LaBSE"))
    english, tamil = (side[:8] for side in anchor_pairs())
    assert labse.cosines(english, tamil) == pytest.approx(
        reference_cosines(labse.files.folder, english, tamil), abs=0.015
    )
    scorer = QualityScorer(labse)
    right = scorer.score(english, tamil)
    for wrong in (tamil[1:] + tamil[:1], english, [text[: len(text) // 3] for text in tamil]):
        assert all(good > bad for good, bad in zip(right, scorer.score(english, wrong), strict=True))
    assert scorer.score(english[:1], [""]) == [0]


def test_signals_do_not_depend_on_a_translators_loss_scale(trained, parallel):
    translator = Translator(trained("translator"))

    class Scaled:
        def log_probabilities(self, *arguments):
            return [[4 * value for value in row] for row in translator.log_probabilities(*arguments)]

    english, tamil = zip(*parallel[:5], strict=True)
    assert translator_signals(english, tamil, Scaled()).equals(translator_signals(english, tamil, translator))


def test_refitting_on_own_ratings_then_scoring_a_file(invoke, trained, parallel, tmp_path):
    rows = [
        (en, ta if n % 2 else parallel[n + 1][1], 90 if n % 2 else 10)
        for n, (en, ta) in enumerate(parallel[:120])
    ]
    frame = pl.DataFrame(rows, schema=["English", "Tamil", "score"], orient="row").with_columns(
        split=pl.lit("devtest")
    )
    write_table(frame[:80], tmp_path / "rated.csv")
    write_table(frame[80:], tmp_path / "new.csv")
    scorer, translator = ["--scorer", trained("sentence_scorer")], ["--translator", trained("translator")]
    weights = tmp_path / "weights.json"
    invoke(app, "fit", tmp_path / "rated.csv", "--rating", "score", *scorer, *translator, "-o", weights)
    scoring = ["score", tmp_path / "new.csv", *scorer, "--weights", weights, "-o", tmp_path / "out.csv"]
    invoke(app, *scoring, *translator)
    scored = read_table(tmp_path / "out.csv", ["quality"])
    assert scored.frame.columns == ["English", "Tamil", "score", "split", "quality", "flags"]
    assert min(scored.numbers("quality")[1::2]) > max(scored.numbers("quality")[::2])
    with pytest.raises(InputError, match="fitted with a translator"):
        invoke(app, *scoring)


def test_the_summary_and_repair_commands_on_a_file_of_pairs(invoke, trained, parallel, tmp_path):
    rows = [(*parallel[n], *parallel[n + 1], n % 2) for n in range(10)]
    rows[0] = (rows[0][0], rows[0][0], *rows[0][2:])
    write_table(
        pl.DataFrame(rows, schema=["a", "a_ta", "b", "b_ta", "label"], orient="row"), tmp_path / "in.csv"
    )
    given = [
        tmp_path / "in.csv",
        "--source",
        "a,b",
        "--target",
        "a_ta,b_ta",
        "--scorer",
        trained("sentence_scorer"),
    ]
    given += ["--translator", trained("translator")]
    figures = {(f["metric"], f["part"]): f["value"] for f in invoke(app, "summary", *given)}
    assert figures["untranslated", ""] == 0.1 and figures["back_similarity", "sentence 2"] > 0.95
    invoke(app, "repair", *given, "-o", tmp_path / "out.csv")
    repaired = read_table(tmp_path / "out.csv", ["repaired"])
    assert "untranslated" in repaired.texts("repaired")[0] and repaired.texts("flags_left")[0] == ""
    assert repaired.texts("a_ta_repaired")[1:] == repaired.texts("a_ta")[1:]


class Offers:
    """A translator with fixed candidates."""

    def __init__(self, *texts):
        self.texts, self.asked = texts, []

    def candidates(self, english, to, n):
        self.asked += english
        return [[Translation(text) for text in self.texts] for _ in english]

    def translate(self, english, to):
        return [Translation("", ("empty",)) for _ in english]


class ByLength:
    def cosines(self, sources, targets):
        return [len(target) / 100 for target in targets]


def test_repair_keeps_the_best_candidate_without_new_flags_and_leaves_the_rest():
    offers = Offers("அவர் 7 முறை வந்திருக்கவே இல்லை.", "7 முறை வந்தார்.", "அவர் 7 முறை வந்தார்.")
    english = ["He came 7 times.", "He came.", "He came 9 times."]
    done = repair(english, ["அவர் 8 முறை வந்தார்.", "அவர் வந்தார்.", "அவர் வந்தார்."], offers, ByLength())
    assert [(one.text, one.fixed) for one in done] == [
        ("அவர் 7 முறை வந்தார்.", ("number_changed",)),
        ("அவர் வந்தார்.", ()),
        ("அவர் வந்தார்.", ()),
    ]
    assert "He came." not in offers.asked


def test_repair_also_mends_what_only_the_translator_saw():
    rows = pl.DataFrame({"sentence1": ["He came."], "tamil1": "அவர் வந்", "problems1": [["cut"]]})
    done = repair_rows(rows, Offers("அவர் வந்தார்."), ByLength())
    assert done.select("tamil1", "repaired", "problems1").rows() == [("அவர் வந்தார்.", ["cut"], [])]


def test_repair_parts_a_collapsed_pair():
    same = "அவர் வந்தார்."
    rows = pl.DataFrame(
        {"sentence1": ["He came."], "sentence2": ["She came."], "tamil1": same, "tamil2": same, "label": 0}
    )
    done = repair_rows(rows, Offers(same, "அவள் வந்தாள்."), ByLength())
    assert done.select("tamil1", "tamil2", "repaired", "flags").rows() == [
        (same, "அவள் வந்தாள்.", ["collapsed_pair"], [])
    ]


def test_agreement_and_flip_rates():
    class ReadsItsVerdict:
        def probabilities(self, pairs):
            return [float(first) for first, _ in pairs]

    columns = {"label": [1, 1, 1, 0, 1], "sentence1": list("11001"), "back1": [*"1001", None]}
    rows = pl.DataFrame(columns | dict.fromkeys(["sentence2", "back2", "tamil1", "tamil2"], "x"))
    figures = {f.metric: f for f in summarize(add_round_trip_scores(rows, ByLength(), ReadsItsVerdict()))}
    assert (figures["agreement_rate"].value, figures["agreement_rate"].n) == (0.5, 4)
    assert (figures["flip_rate"].value, figures["flip_rate"].n) == (2 / 3, 3)


def test_surface_measures():
    rows = pl.DataFrame({"sentence1": "a b c d", "sentence2": "ab", "tamil1": "அ ஆ", "tamil2": ["அ ஆ", "இ"]})
    found = add_surface_measures(rows).select("word_ratio1", "character_ratio2", "self_bleu1", "self_bleu2")
    assert found.to_numpy() == pytest.approx(np.array([[0.5, 1.5, 1, 1], [0.5, 0.5, 0, 0]]))


def benchmark_of(sizes):
    sources = [source for source, size in sizes.items() for _ in range(size)]
    return pl.DataFrame({"source": sources, "split": "train", "id": map(str, range(len(sources)))})


def test_subsets_scale_the_papers_sizes_and_proportions():
    chosen = choose_subsets(benchmark_of({"qqp": 11_500, "paws": 6_510, "mrpc": 580}), Subsets())
    assert dict(chosen.filter("in_automatic")["source"].value_counts().rows()) == pytest.approx(
        {"qqp": 4000, "paws": 3250, "mrpc": 250}, abs=2
    )
    assert chosen.filter("in_human", "in_automatic").height == chosen["in_human"].sum() == 600


def test_subsets_follow_the_seed_and_survive_dropped_rows():
    rows = benchmark_of({"qqp": 10, "own": 190})

    def ids(rows, seed):
        return set(choose_subsets(rows, Subsets(automatic=60, seed=seed)).filter("in_automatic")["id"])

    assert len(ids(rows, 0)) == 60 and ids(rows, 0) != ids(rows, 1)
    assert len(ids(rows, 0) - ids(rows[:-2], 0)) <= 2
