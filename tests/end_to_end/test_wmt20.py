import json
import shutil
from contextlib import contextmanager

import pytest

from tamil_text import InputError
from tamilbench import recipes
from tamilbench.artifacts import current
from tamilbench.home import Home
from tamilbench.running import materialize
from tamilbench_warehouse import read_view

FEW_PAIRS = "".join(
    f"corpora.{slot}.sizes = {{ train = 8, validation = 4, test = 4 }}\n" for slot in ("qqp", "paws", "mrpc")
)


def run(home, settings, *select):
    (profile := home.folder.parent / "mine.toml").write_text(settings)
    return materialize(home, str(profile), select=select)


def test_quick_runs_three_experiments_that_share_their_steps(quick_home):
    home, tables = Home(quick_home[0]), quick_home[1]["tables"]
    chrf = {row["experiment"]: row["chrf"] for row in tables["wmt_table_3"] if row["test_set"] == "DEV"}
    assert list(chrf) == ["Exp1", "Exp8.2", "Exp11.2"] and min(chrf.values()) > 60
    made = {kind.name: sum(one.is_dir() for one in kind.iterdir()) for kind in home.study.iterdir()}
    assert made == {
        "segmenters": 2,
        "reverse-models": 1,
        "back-translations": 1,
        "systems": 3,
    }
    assert tables["wmt_table_1"][-1]["kept"] > 1000 and tables["wmt_table_2"][-1]["kept"] > 200
    assert len(tables["wmt_table_4"]) == 8
    assert {row["system"] for row in tables["wmt_table_5"]} == {"reference", *chrf}
    assert "BASE+TaggedBT+FT" in home.report.read_text("utf-8")


def test_a_system_is_the_benchmarks_translator_and_the_reverse_model_makes_the_round_trip(home, monkeypatch):
    spread = []

    @contextmanager
    def connected(settings):
        spread.append(settings.address)
        yield

    monkeypatch.setattr(recipes, "connected", connected)
    before = set(home.study.glob("*/*"))
    settings = f"translator.model = 'wmt20:Exp8.2'\ncluster.address = '127.0.0.1:1'\n{FEW_PAIRS}"
    run(home, f"{settings}thresholds.drop_flags = []", "back_translations")
    assert set(home.study.glob("*/*")) == before
    assert current(home, "mine.toml", "translator").facts["model"] == "wmt20:Exp8.2"
    back = current(home, "mine.toml", "back_translations").rows()["back1"]
    assert len(back) and all(text.isascii() for text in back)
    # Translating, repairing, checking and translating back each ask for the cluster.
    assert spread.count("127.0.0.1:1") >= 4


def test_translating_again_uses_the_systems_that_stand(home):
    shutil.rmtree(home.study)
    run(home, "wmt20.beams = 1", "wmt_translations")
    assert current(home, "mine.toml", "wmt_translations") and not home.study.exists()


def test_a_one_way_model_has_no_round_trip_and_one_into_english_is_refused(home, trained, tmp_path):
    config = shutil.copytree(trained("translator"), tmp_path / "one-way") / "config.json"
    settings = f"translator.model = 'one-way'\nclassifier.model = ''\n{FEW_PAIRS}"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"translates_to": ["en"]}))
    with pytest.raises(InputError, match=r"into English only.*`translator\.model`"):
        run(home, settings, "table_3")
    config.write_text(json.dumps(json.loads(config.read_text()) | {"translates_to": ["ta"]}))
    run(home, settings, "table_3")
    (row,) = read_view(home.warehouse, "table_3")
    assert row["note"] == "not run: one-way translates into Tamil only, so there is no round trip"
