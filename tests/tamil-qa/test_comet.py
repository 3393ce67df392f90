import subprocess
from pathlib import Path

import polars as pl
import pytest

from tamil_qa import Comet, Similarity
from tamil_qa.comet import WORKER, worker_command
from tamil_qa.round_trip import add_round_trip_scores
from tamil_qa.summary import summarize
from tamil_text import InputError


@pytest.mark.hub
def test_a_real_model_scores_both_set_ups_and_is_not_reported_as_comet(from_hub, trained, tmp_path):
    encoder = from_hub("FacebookAI/xlm-roberta-base", ["*.json", "*.model"])
    uv, _, *options = worker_command(WORKER)
    subprocess.run([uv, "sync", *options], check=True)
    python = subprocess.check_output([uv, "python", "find", "--script", WORKER], text=True).strip()
    build = Path(__file__).with_name("build_comet_model.py")
    subprocess.run([python, build, encoder, tmp_path / "model"], check=True)

    comet = Comet(tmp_path / "model")
    english, tamil, back = (
        ["He came.", "It rained all day."],
        ["அவர் வந்தார்.", "மழை பெய்தது."],
        ["He arrived.", "It rained."],
    )
    rows = pl.DataFrame({"sentence1": english, "tamil1": tamil, "back1": back})
    rows = add_round_trip_scores(rows, Similarity(trained("sentence_scorer")), comet=comet)
    assert rows["custom_metric_setup1_1"].to_list() == comet.score(english, tamil, back)
    assert rows["custom_metric_setup2_1"].to_list() == comet.score(tamil, back, english)
    assert len({*rows["custom_metric_setup1_1"], *rows["custom_metric_setup2_1"]}) == 4
    assert not any("comet" in figure.metric for figure in summarize(rows))


def test_a_folder_without_a_checkpoint_is_refused(tmp_path):
    with pytest.raises(InputError, match="it has no checkpoints"):
        Comet(tmp_path)
