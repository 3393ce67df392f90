from dataclasses import replace

import polars as pl
import pytest

import tamil_mt
from tamil_mt.cli import app
from tamil_mt.study import PAPER_EXPERIMENTS, Experiment, Study, StudyData, StudySettings
from tamil_mt.study.tables import lookup_table, scores_table
from tamil_mt.training.settings import PaperFineTuning, PaperTraining
from tamil_mt.training.texts import load_texts
from tamil_text import InputError
from tamil_text.files import read_json
from tamil_text.tables import read_table, write_lines, write_table

TINY = StudySettings(
    experiments=[],
    own_experiments=[
        Experiment(name="tagged", vocab_size=300, back_translation="tagged"),
        Experiment(name="tuned", vocab_size=300, back_translation="tagged", fine_tuned=True),
        Experiment(name="dropped", vocab_size=300, back_translation="tagged", word_dropout=0.3),
    ],
    training=PaperTraining(
        vocab_size=300, layers=1, width=32, heads=2, feed_forward=32, epochs=1, batch_tokens=300
    ),
    reverse_layers=1,
    in_domain="news",
    fine_tuning=PaperFineTuning(epochs=1),
    beams=1,
)


@pytest.fixture(scope="module")
def data(parallel):
    corpora = {"mixed": parallel[:100], "news": parallel[100:140]}
    tamil = [sentence for _, sentence in parallel[140:150]]
    return StudyData(corpora=corpora, tamil=tamil, dev=parallel[150:158], tests={"WMT": parallel[160:164]})


def test_the_papers_eleven_rows_are_declared():
    described = {name: experiment.description for name, experiment in PAPER_EXPERIMENTS.items()}
    assert len(described) == 11 and described["Exp2"] == "BASE+StupidBT, SP 5k"
    assert described["Exp13"] == "BASE+TaggedBT+WD+FT, LMVR 15k/15k"
    assert described["Exp11.2"] == "BASE+TaggedBT+FT, SP 15k/15k"


def test_shared_steps_run_once_and_a_change_redoes_only_what_follows(data, tmp_path):
    def run(data, settings):
        study = Study(tmp_path, data, settings)
        done = {name: study.translations(experiment) for name, experiment in settings.chosen.items()}
        return done, {kind.name: sum(path.is_dir() for path in kind.iterdir()) for kind in tmp_path.iterdir()}

    done, made = run(data, TINY)
    shared = {"segmenters": 1, "reverse-models": 1, "back-translations": 1}
    assert made == shared | {"systems": 3}
    assert run(data, replace(TINY, fine_tuning=PaperFineTuning(epochs=2)))[1] == shared | {"systems": 4}
    figures = scores_table(done, data.test_sets, dict.fromkeys(done, ""))
    assert {(f.dataset, f.n) for f in figures if f.metric == "bleu"} == {("DEV", 4), ("WMT", 4)}
    assert not set(data.validation) & set(data.test_sets["DEV"])
    word = max(data.tests["WMT"][0][0].strip(".?").split(), key=len)
    assert {figure.model for figure in lookup_table(done, data.test_sets, [word])} == {"reference", *done}


def test_a_study_that_lacks_its_text_is_refused_at_once(data, tmp_path):
    with pytest.raises(InputError, match="Did you mean 'news'"):
        Study(tmp_path, data, replace(TINY, in_domain="new"))
    with pytest.raises(InputError, match="has only 0 pairs"):
        Study(tmp_path, replace(data, corpora={**data.corpora, "news": []}), TINY)
    with pytest.raises(InputError, match="needs Tamil text"):
        Study(tmp_path, replace(data, tamil=[]), TINY)


def test_the_corpus_to_fine_tune_on_keeps_the_pairs_that_an_earlier_one_repeats(parallel, tmp_path):
    for name, rows in {"mixed.csv": parallel[:90], "news.csv": parallel[:30]}.items():
        write_table(pl.DataFrame(rows, ["English", "Tamil"], orient="row"), tmp_path / name)
    everything, news = str(tmp_path / "mixed.csv"), str(tmp_path / "news.csv")
    alone = load_texts([news], [], [])[0]["news"]
    assert len(alone) > 20 and load_texts([everything, news], [], [], "news")[0]["news"] == alone


def test_one_command_cleans_trains_and_back_translates(invoke, parallel, tmp_path):
    for name, rows in {"pairs.csv": parallel[:700], "test.csv": parallel[:10]}.items():
        write_table(pl.DataFrame(rows, ["English", "Tamil"], orient="row"), tmp_path / name)
    write_lines([tamil for _, tamil in parallel[700:740]], tmp_path / "tamil.txt")
    small = [
        "--layers",
        1,
        "--width",
        64,
        "--epochs",
        4,
        "--batch-tokens",
        400,
        "--learning-rate",
        0.01,
        "--dropout",
        0,
    ]
    texts = [tmp_path / "pairs.csv", "--tamil", tmp_path / "tamil.txt", "--exclude", tmp_path / "test.csv"]
    done = invoke(app, "train", *texts, *small, "-o", tmp_path / "model")
    record = read_json(tmp_path / "model" / "training.json")
    assert record["pairs"] < 690 and record["examples"] > 2 * record["pairs"] + 20
    assert done["history"][-1]["validation_loss"] < 2
    assert (
        tamil_mt.translate([parallel[0][0]], to="ta", model=tmp_path / "model")[0].text[-1]
        == parallel[0][1][-1]
    )

    invoke(
        app,
        "back-translate",
        tmp_path / "tamil.txt",
        "--model",
        tmp_path / "model",
        "-o",
        tmp_path / "made.tsv",
    )
    made = read_table(tmp_path / "made.tsv", ["en", "ta"])
    assert len(made.texts("en")) > 20 and all(map(str.isascii, made.texts("en")))
    tuned = [
        "--model",
        tmp_path / "model",
        "--epochs",
        1,
        "--dropout",
        0,
        "--dropout",
        0.5,
        "-o",
        tmp_path / "tuned",
    ]
    assert [row["dropout"] for row in invoke(app, "fine-tune", tmp_path / "made.tsv", *tuned)["trials"]] == [
        0,
        0.5,
    ]
