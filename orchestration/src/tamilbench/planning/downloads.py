"""What a model or a source would cost to download. The hub is asked, and nothing is fetched."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import huggingface_hub

from tamil_compute import hub
from tamil_text import InputError
from tamil_text.streams import HUB_PREFIX

_WEIGHTS = (".safetensors", ".bin", ".ckpt")
_TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class HubModel:
    revision: str
    n_bytes: int | None
    folder: Path | None  # of its copy here


@dataclass
class Downloads:
    fault: str = ""  # why the hub was out of reach; it is not asked again
    refusals: dict[str, InputError] = field(default_factory=dict)
    _models: dict[str, HubModel] = field(default_factory=dict)

    def model(self, model: str) -> HubModel:
        if model not in self._models:
            revision, n_bytes = "", None
            try:
                if not self.fault:
                    revision, n_bytes = hub.look_up(model)
            except hub.HubUnreachable as error:
                self.fault = str(error)
            except InputError as refusal:
                self.refusals[model] = refusal
            name, _, wanted = model.partition("@")
            folder = _cached(name, revision or wanted or None)
            if folder and n_bytes and _bytes_of(folder.rglob("*")) < n_bytes:
                folder = None  # its download was cut off
            self._models[model] = HubModel(
                revision or (folder.name if folder else ""),
                n_bytes or (weight_bytes(folder) if folder else None),
                folder,
            )
        return self._models[model]

    def require(self, model: str) -> None:
        self.model(model)
        if model in self.refusals:
            raise self.refusals[model]

    def source_bytes(self, source: str) -> int | None:
        """What a hub set's card gives for the whole config. mtdata and sacreBLEU tell no sizes."""
        if self.fault or not source.startswith(HUB_PREFIX):
            return None
        name, config = [*source.removeprefix(HUB_PREFIX).split(":"), ""][:2]
        try:
            card = huggingface_hub.dataset_info(name, timeout=_TIMEOUT_SECONDS).card_data
            configs = card["dataset_info"] if card else []
            sizes = {
                one.get("config_name", "default"): one.get("download_size")
                for one in (configs if isinstance(configs, list) else [configs])
            }
        except Exception:  # the client raises its HTTP library's errors, and a card can hold anything
            return None
        return size if isinstance(size := sizes.get(config or "default"), int) else None


def weight_bytes(folder: Path) -> int:
    return _bytes_of(file for file in folder.rglob("*") if file.suffix in _WEIGHTS)


def _bytes_of(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths if path.is_file())


def _cached(name: str, revision: str | None) -> Path | None:
    """Only a copy with weights counts: checking a model fetches its config alone."""
    for marker in ("config.json", "hparams.yaml"):
        file = huggingface_hub.try_to_load_from_cache(name, marker, revision=revision)
        if isinstance(file, str) and weight_bytes(Path(file).parent):
            return Path(file).parent
    return None
