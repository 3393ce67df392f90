import pytest
import torch
import transformers

from tamilbench.planning.sizes import size_from_bytes, size_in_folder


@pytest.mark.parametrize("config", [transformers.BertConfig(), transformers.M2M100Config()])
def test_a_models_size_is_that_of_its_layers(config, tmp_path):
    config.save_pretrained(tmp_path)
    with torch.device("meta"):
        model = transformers.AutoModel.from_config(config)
    assert size_in_folder(tmp_path) == pytest.approx(model.num_parameters(exclude_embeddings=True), rel=0.02)


@pytest.mark.parametrize("config", ["{}", "[]", "{"])
def test_a_config_that_tells_no_shape_leaves_the_weights_to_judge_by(config, tmp_path):
    (tmp_path / "config.json").write_text(config)
    (tmp_path / "model.safetensors").write_bytes(bytes(4000))
    assert size_in_folder(tmp_path) == size_from_bytes(4000) > 0
