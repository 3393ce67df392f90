"""Models that go to the cluster's workers by name, and stay loaded there."""

import functools
from abc import ABC, abstractmethod
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tamil_compute.cluster import ClusterError, current_pool
from tamil_compute.cluster.shards import require_shared
from tamil_compute.hardware import is_cpu
from tamil_compute.hub import ModelFiles, fetch_model

if TYPE_CHECKING:
    import torch


class Portable(ABC):
    """Pickled, a model is its constructor's arguments, so a closure that uses it can go to a worker."""

    def __init__(self, model: str | Path | ModelFiles, device: str = "auto") -> None:
        self.files = fetch_model(model)
        self._wanted_device = device
        if not current_pool():
            is_cpu(device)  # a wrong setting fails now

    @functools.cached_property
    def _is_on_cpu(self) -> bool:
        return is_cpu(self._wanted_device)

    @functools.cached_property
    def _device(self) -> "torch.device":
        from tamil_compute.device import pick_device

        return pick_device(self._wanted_device)

    @property
    def _torch_precision(self) -> str:
        from tamil_compute.device import fast_dtype

        return str(fast_dtype(self._device))

    def _arguments(self) -> tuple[Any, ...]:
        """The constructor's, after the model."""
        return (self._wanted_device,)

    @abstractmethod
    def _identity_here(self) -> object:
        """What results depend on when this machine computes them, precision included."""

    @property
    def _identity(self) -> object:
        """The same, where they will be computed: the driver may lack the workers' GPU."""
        pool = current_pool()
        if not pool:
            return self._identity_here()
        if self._recipe not in pool.identities:
            recipe = self._recipe
            pool.identities.setdefault(recipe, pool.run(lambda: _kept(*recipe)._identity_here()))
        return pool.identities[self._recipe]

    @property
    def _recipe(self) -> tuple[Any, ...]:
        return type(self), self.files, *self._arguments()

    def __reduce__(self) -> tuple[Any, ...]:
        pool = current_pool()
        return _arrive, (self._recipe, pool.identities.get(self._recipe) if pool else None)


def _arrive(recipe: tuple[Any, ...], identity: object) -> Portable:
    model = _kept(*recipe)
    if identity is not None and identity != model._identity_here():
        raise ClusterError(
            f"the workers compute {model.files.name} differently, {identity} and {model._identity_here()}; "
            "give them like hardware and the same versions"
        )
    return model


@functools.lru_cache(maxsize=2)  # scoring goes back and forth between a translator and an encoder
def _kept(model_class: Any, files: ModelFiles, *arguments: Any) -> Portable:
    require_shared(files.folder)
    return model_class(files, *arguments)
