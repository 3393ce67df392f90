import errno
import json
import shutil
import threading
from pathlib import Path

import dagster as dg
import pytest
import torch
from safetensors.torch import load, save

from paraphrase_models import ranking
from tamil_compute import hub
from tamil_compute.inference import too_large
from tamil_text import InputError
from tamilbench import watching
from tamilbench.artifacts import Artifact, current, make_current
from tamilbench.cli import app
from tamilbench.encoders import hub_answers
from tamilbench.home import Home
from tamilbench.running import materialize

AWKWARD_NAME = "<b>தமிழ்'; DROP TABLE loads--|[*]"


@pytest.fixture
def models(invoke):
    return lambda: {row["model"]: row for row in invoke(app, "models", "list")}


def n_evaluations(lab):
    return len(list((lab.home.steps / "fine_tuned_encoders").iterdir()))


def test_a_dropped_folder_waits_then_is_evaluated_once(lab, copy_model, models):
    folder = copy_model(lab.home.models / AWKWARD_NAME)
    weights = folder / "model.safetensors"
    headless = {
        name: value for name, value in load(weights.read_bytes()).items() if "predictions" not in name
    }
    weights.write_bytes(save(headless)[:100_000])
    assert not lab.tick().run_requests
    assert models()[AWKWARD_NAME]["reason"] == "model.safetensors is incomplete"

    weights.write_bytes(save(headless))
    assert models()[AWKWARD_NAME]["status"] == "new"
    assert lab.launch(lab.tick()) == [True]
    assert lab.table("table_6")[AWKWARD_NAME]["accuracy"] > 0
    assert lab.table("table_5")[AWKWARD_NAME]["note"] == "not run: it has no trained masked-LM head"
    page = lab.home.report.read_text("utf-8")
    assert "&lt;b&gt;தமிழ்" in page and "<b>தமிழ்" not in page
    assert not lab.tick().run_requests and not lab.next_day().run_requests

    before = n_evaluations(lab)
    weights.touch()
    assert lab.launch(lab.tick()) == [True] and n_evaluations(lab) == before
    shutil.rmtree(folder)
    assert lab.launch(lab.tick()) == [True] and AWKWARD_NAME not in lab.table("table_6")
    assert lab.instance.get_dynamic_partitions("encoders") == ["TLMR"]


def test_broken_models_fail_without_running_their_code_and_the_others_go_on(lab, copy_model, models, invoke):
    marker = lab.home.folder / "marker"

    class Touches:
        def __reduce__(self):
            return Path.touch, (marker,)

    pickled, custom = copy_model(lab.home.models / "a-pickle"), copy_model(lab.home.models / "b-code")
    (pickled / "model.safetensors").unlink()
    torch.save({"weight": Touches()}, pickled / "pytorch_model.bin")
    (custom / "mine.py").write_text(f"open({str(marker)!r}, 'w')")
    classes = dict.fromkeys(["AutoConfig", "AutoModel", "AutoModelForSequenceClassification"], "mine.Mine")
    (custom / "config.json").write_text(json.dumps({"model_type": "mine", "auto_map": classes}))
    invoke(app, "models", "add", copy_model(lab.home.folder / "c-sound"))

    materialize(lab.home, str(lab.profile), select=["table_5", "table_6"])
    assert not marker.exists()
    found, table = models(), lab.table("table_6")
    for name, cause in {"a-pickle": "Weights only load failed", "b-code": "custom code"}.items():
        assert found[name]["status"] == "failed" and cause in found[name]["reason"]
        assert table[name]["note"] == f"failed: {found[name]['reason']}"
    assert lab.table("table_5")["a-pickle"]["note"].startswith("failed: ")
    assert (found["c-sound"]["status"], found["c-sound"]["source"]) == ("evaluated", "added")
    assert not lab.tick().run_requests

    shutil.copy(custom / "model.safetensors", pickled)
    invoke(app, "models", "retry", "b-code")
    assert [request.partition_key for request in lab.tick().run_requests] == ["a-pickle", "b-code"]
    invoke(app, "models", "remove", "c-sound")
    assert "c-sound" not in models()
    with pytest.raises(InputError, match="watched folder"):
        invoke(app, "models", "remove", "b-code")


@pytest.mark.parametrize(
    "fault",
    [OSError(errno.ENOSPC, "full"), RuntimeError("CUDA out of memory"), too_large(), KeyboardInterrupt()],
)
def test_a_passing_fault_is_not_the_models_and_is_tried_again_later(
    lab, copy_model, models, monkeypatch, fault
):
    def evaluate(*_):
        raise fault

    monkeypatch.setattr(ranking, "evaluate_encoder", evaluate)
    copy_model(lab.home.models / "mine")
    assert lab.launch(lab.tick()) == [False]
    assert models()["mine"]["status"] == "new"
    assert not any(request.partition_key for request in lab.tick().run_requests)
    monkeypatch.setattr(watching, "FIRST_RETRY_SECONDS", 0)
    assert [request.partition_key for request in lab.tick().run_requests] == ["mine"]


def test_models_from_the_hub(mock_hub, lab, copy_model, models, invoke, tmp_path):
    folder = copy_model(tmp_path / "model")
    first = mock_hub.publish("other/listed", folder)
    with pytest.raises(InputError, match="other/mistyped"):
        invoke(app, "models", "add", "other/mistyped")
    invoke(app, "models", "add", "other/listed")
    assert lab.launch(lab.tick()) == [True]
    assert (
        models()["other/listed"]["revision"] == first and lab.table("table_6")["other/listed"]["accuracy"] > 0
    )

    second = mock_hub.publish("other/listed", folder)
    n_requests = len(mock_hub.requests)
    assert not lab.tick().run_requests and len(mock_hub.requests) == n_requests  # it asks hourly
    mock_hub.outage = 503
    assert "out of reach" in lab.next_day().skip_message
    assert models()["other/listed"]["status"] == "evaluated"
    mock_hub.outage = None
    assert lab.launch(lab.next_day()) == [True]
    assert lab.table("table_6_cost")["other/listed"]["model_revision"] == second

    for name, task in {"lab/new": "fill-mask", "lab/chat": "text-generation", "other/tamil": None}.items():
        mock_hub.publish(name, folder, pipeline_tag=task)
    (folder / "model-2.safetensors").write_bytes(bytes(3_000_000))
    mock_hub.publish("lab/large", folder)
    assert not lab.next_day().run_requests  # the profile has not opted in
    lab.set("watch.authors = ['lab']\nwatch.searches = ['tamil']\nwatch.max_megabytes = 3")
    assert len(lab.tick().run_requests) == 2
    found = {name: row["status"] for name, row in models().items() if row["source"] == "hub search"}
    assert found == {"lab/new": "new", "other/tamil": "new", "lab/large": "skipped"}
    assert all(path.startswith("/other/listed/") for path in mock_hub.downloads())
    invoke(app, "models", "remove", "lab/new")
    assert len(lab.next_day().run_requests) == 1


def test_a_hub_that_hangs_does_not_hold_up_folders(lab, copy_model, monkeypatch):
    released = threading.Event()
    monkeypatch.setattr(hub, "newest_models", lambda *_, **__: released.wait() and {})
    monkeypatch.setattr(hub_answers, "DEADLINE_SECONDS", 0.01)
    lab.set("watch.authors = ['lab']")
    copy_model(lab.home.models / "mine")
    try:
        assert [request.partition_key for request in lab.tick().run_requests] == ["mine"]
    finally:
        released.set()


def test_secrets_stay_out_of_logs_and_the_home(
    mock_hub, lab, copy_model, invoke, monkeypatch, tmp_path, capfd
):
    mock_hub.take_over(monkeypatch, tmp_path / "hub-cache", credentials="user:made-up-password")
    monkeypatch.setenv("HF_TOKEN", "made-up-token")
    mock_hub.publish("lab/model", copy_model(tmp_path / "model"))
    invoke(app, "models", "add", "lab/model")
    tick = lab.tick()
    mock_hub.outage = 401
    lab.launch(tick)
    mock_hub.outage = 503
    printed = lab.next_day().skip_message + "".join(capfd.readouterr())
    assert "***@127.0.0.1" in printed and "made-up" not in printed
    assert not any(b"made-up" in path.read_bytes() for path in lab.home.folder.rglob("*") if path.is_file())


def test_a_new_tlmr_checkpoint_is_evaluated_but_new_settings_wait_to_be_asked_for(lab):
    old = current(lab.home, "lab.toml", "tlmr_model")
    new = Path(shutil.copytree(old.folder, old.folder.with_name("retrained")))
    (new / ".step.json").write_text(json.dumps({"digest": "retrained", "facts": {}, "not_run": ""}))
    make_current(lab.home, "lab.toml", "tlmr_model", Artifact.open(new))
    assert [request.partition_key for request in lab.tick().run_requests] == ["TLMR"]
    lab.set("leaderboard.ranking.seeds = 5\nefficiency.masking.seed = 1")
    assert "launch `everything`" in lab.tick().skip_message


def test_an_empty_home_starts_nothing(lab, copy_model):
    shutil.rmtree(lab.home.steps)
    copy_model(lab.home.models / "mine")
    assert "launch `everything`" in lab.tick().skip_message and not lab.next_day().run_requests


def test_a_killed_run_gives_up_its_place_in_the_queue(lab, monkeypatch):
    monkeypatch.setattr(watching, "ABANDONED_SECONDS", 0)
    job = lab.repository.get_job("everything")
    run = lab.instance.create_run_for_job(job, status=dg.DagsterRunStatus.STARTED)
    with lab.home.lock():
        lab.tick()
    assert not lab.instance.get_run_by_id(run.run_id).is_finished
    lab.tick()
    assert lab.instance.get_run_by_id(run.run_id).is_failure


@pytest.mark.parametrize(
    "settings, limit",
    [("telemetry: {enabled: false}\nnux: {enabled: false}\n", 1), ("run_queue: {max_concurrent_runs: 3}", 3)],
    ids=["as 0.1.0 wrote them", "a user's own"],
)
def test_dagster_runs_one_job_at_a_time(tmp_path, settings, limit):
    (tmp_path / "dagster").mkdir()
    (tmp_path / "dagster" / "dagster.yaml").write_text(settings)
    Home(tmp_path).prepare_dagster()
    with dg.DagsterInstance.from_config(str(Home(tmp_path).prepare_dagster())) as instance:
        assert instance.get_concurrency_config().run_queue_config.max_concurrent_runs == limit
