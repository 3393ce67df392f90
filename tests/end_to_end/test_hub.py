import polars as pl
import pytest

from tamil_compute import hub
from tamil_text import InputError
from tamil_text.streams import load_hub_set
from tamilbench.planning.downloads import Downloads


def test_a_revision_is_pinned_and_an_outage_is_told_from_a_refusal(mock_hub, tmp_path):
    (folder := tmp_path / "model").mkdir()
    for name, size in {
        "config.json": 2,
        "model.safetensors": 10,
        "pytorch_model.bin": 100,
        "code.py": 5,
    }.items():
        (folder / name).write_bytes(bytes(size))
    tagged, newest = mock_hub.publish("lab/model", folder, ref="v1"), mock_hub.publish("lab/model", folder)
    assert (hub.look_up("lab/model@v1"), hub.look_up("lab/model")) == ((tagged, 12), (newest, 12))
    files = hub.fetch_model(f"lab/model@{tagged}")
    assert {path.name for path in files.folder.iterdir()} == {"config.json", "model.safetensors"}
    with pytest.raises(InputError, match="lab/model@v2") as refusal:
        hub.look_up("lab/model@v2")
    assert not isinstance(refusal.value, hub.HubUnreachable)
    mock_hub.outage = 503
    with pytest.raises(hub.HubUnreachable):
        hub.look_up("lab/model")


@pytest.mark.parametrize("streaming", [False, True])
def test_a_data_set_is_read_from_the_hub(mock_hub, tmp_path, streaming):
    (folder := tmp_path / "set" / "ta").mkdir(parents=True)
    pl.DataFrame({"text": ["அ", "ஆ"]}).write_parquet(folder / "train.parquet")
    (folder.parent / "README.md").write_text("---\nconfigs: [{config_name: ta, data_files: 'ta/*'}]\n---\n")
    mock_hub.publish(name := f"lab/set-{streaming}", folder.parent, kind="dataset")
    assert [row["text"] for row in load_hub_set(f"hub:{name}:ta:train", streaming)] == ["அ", "ஆ"]


def test_a_plan_counts_a_cut_off_download_as_missing_and_outlives_a_withdrawn_model(mock_hub, tmp_path):
    (tmp_path / "model" / "dense").mkdir(parents=True)
    for name, size in {"config.json": 2, "model.safetensors": 50, "dense/model.safetensors": 10}.items():
        (tmp_path / "model" / name).write_bytes(bytes(size))
    mock_hub.publish("lab/cut-off", tmp_path / "model")
    hub.download("lab/cut-off", ["config.json", "dense/*"])
    assert not Downloads().model("lab/cut-off").folder
    hub.fetch_model("lab/cut-off")
    assert Downloads().model("lab/cut-off").folder
    assert Downloads().model("lab/withdrawn").n_bytes is None
    with pytest.raises(InputError, match="lab/withdrawn"):
        Downloads().require("lab/withdrawn")
