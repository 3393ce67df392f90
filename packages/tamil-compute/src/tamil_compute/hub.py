"""From a model setting, a hub id or a folder, to files on disk and their revision."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tamil_compute.progress import DownloadBar
from tamil_text import InputError
from tamil_text.files import content_digest

_HUB_ID = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?(@[\w./-]+)?")
_SMALL_FILES = ["*.json", "*.txt", "*.model"]
_OTHER_RUNTIMES = ["onnx/*", "openvino/*", "coreml/*"]


@dataclass(frozen=True)
class ModelFiles:
    name: str  # the hub id, or the folder's name
    folder: Path
    revision: str  # the hub's commit, or a digest of the folder


def fetch_model(model: "str | Path | ModelFiles") -> ModelFiles:
    """Find a folder, or download `ID` or `ID@REVISION`. Code in a repository is never fetched."""
    if isinstance(model, ModelFiles):
        return model
    folder = Path(model).expanduser()
    if folder.is_dir():
        require_model(str(folder))
        return ModelFiles(folder.resolve().name, folder.resolve(), content_digest(folder))
    return _fetch_from_hub(str(model))


def fetch_models(models: "Sequence[str | Path | ModelFiles]") -> list[ModelFiles]:
    """Several models for one table: those that share a name get their revision added to it."""
    found = list({(files.name, files.revision): files for files in map(fetch_model, models)}.values())
    names = [files.name for files in found]
    return [f if names.count(f.name) == 1 else replace(f, name=f"{f.name}@{f.revision[:7]}") for f in found]


def require_model(model: str, marker: str = "config.json") -> Path:
    """Fail now if the model cannot be had, at the cost of one small file, whose folder is returned."""
    folder = Path(model) if Path(model).is_dir() else download(model, [marker])
    if not (folder / marker).is_file():
        raise InputError(f"cannot use model {model}: it has no {marker}")
    return folder


@functools.cache
def _fetch_from_hub(model: str) -> ModelFiles:
    folder = download(model, [*_SMALL_FILES, "*.safetensors"])
    if not any(folder.glob("*.safetensors")):  # pickled weights only where there are no others
        folder = download(model, [*_SMALL_FILES, "*.bin"])
    return ModelFiles(model.partition("@")[0], folder, folder.name)


def download(model: str, patterns: list[str]) -> Path:
    """A repository's matching files, in a folder named after its commit. Offline, the cached ones."""
    import huggingface_hub

    if not _HUB_ID.fullmatch(model):
        raise InputError(f"cannot get model {model}: no such folder")
    name, _, revision = model.partition("@")

    try:
        folder = huggingface_hub.snapshot_download(
            name,
            revision=revision or None,
            allow_patterns=patterns,
            ignore_patterns=_OTHER_RUNTIMES,
            tqdm_class=DownloadBar,
        )
    except Exception as error:  # the client raises its HTTP library's errors as well as its own
        cause = str(error).strip().splitlines()[0]
        raise InputError(
            f"cannot get model {model}: it is no folder here, and the hub says: {cause}"
        ) from None
    return Path(folder)
