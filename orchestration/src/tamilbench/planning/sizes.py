"""How many of a model's parameters work on every token, which leaves out its vocabulary."""

from pathlib import Path

from tamil_text.files import read_json
from tamilbench.planning.downloads import weight_bytes

_USUAL_BYTES = 1_000_000_000
_WORKING_SHARE = 0.4  # of a multilingual model's weights


def size_from_bytes(n_bytes: int | None) -> float:
    return (_USUAL_BYTES if n_bytes is None else n_bytes) / 4 * _WORKING_SHARE


def size_in_folder(folder: Path) -> float:
    try:
        config = read_json(folder / "config.json")
        if config.get("model_type") == "m2m_100":
            return translator_size(config["decoder_layers"], config["d_model"], config["decoder_ffn_dim"])
        return encoder_size(config["num_hidden_layers"], config["hidden_size"])
    except (OSError, ValueError, AttributeError, KeyError, TypeError):  # another kind of model
        return size_from_bytes(weight_bytes(folder))


def encoder_size(layers: int, width: int) -> float:
    return 12 * layers * width**2


def translator_size(layers: int, width: int, feed_forward: int) -> float:
    return layers * width * (12 * width + 4 * feed_forward)
