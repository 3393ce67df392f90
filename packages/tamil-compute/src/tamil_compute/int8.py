"""CTranslate2's int8 copy of a model, converted once and cached."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from tamil_compute.cache import build_once, cache_folder
from tamil_compute.hardware import cores
from tamil_compute.hub import ModelFiles

_MOST_WORKERS = 16


def conversions_folder() -> Path:
    return cache_folder() / "int8"


def int8_copy(
    files: ModelFiles,
    adjust: Callable[[Any], None] = lambda model: None,
    finish: Callable[[Path], None] = lambda folder: None,
) -> Path:
    """The converted model's folder. `adjust` may change the model first, and `finish` the folder after."""
    import ctranslate2

    def build(folder: Path) -> None:
        _convert(files, adjust, folder)
        finish(folder)

    return build_once(conversions_folder(), (files.revision, ctranslate2.__version__), build)


def load_int8(model_class: Any, folder: Path, workers: int) -> Any:
    """A CTranslate2 model whose workers share the cores, each running a batch of its own."""
    # Loading sets OpenMP's thread count for the thread that does it, and torch would follow that.
    with ThreadPoolExecutor(1) as aside:
        threads = {"inter_threads": workers, "intra_threads": cores() // workers}
        return aside.submit(model_class, str(folder), **threads).result()


def most_workers() -> int:
    return min(cores(), _MOST_WORKERS)


def _convert(files: ModelFiles, adjust: Callable[[Any], None], folder: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    from tamil_compute.loading import load_whole_model, quiet

    class Converter(TransformersConverter):
        def load_model(self, model_class: Any, *_: Any, **__: Any) -> Any:
            model = load_whole_model(model_class, files)
            adjust(model)
            return model

    with quiet():
        Converter(str(files.folder)).convert(str(folder), quantization="int8_float32")
