"""One training step: as a CUDA graph, in parts when memory is short, or shared among processes."""

import gc
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import numpy as np
import torch
from torch import Tensor

from tamil_compute import processes
from tamil_compute.device import mixed_precision, no_garbage_collection
from tamil_compute.inference import is_out_of_memory, run_batches, too_large
from tamil_compute.optimizers import Optimizers

Batch = TypeVar("Batch")
Arrays = Sequence[np.ndarray]


@dataclass(frozen=True, kw_only=True)
class RowLoss(Generic[Batch]):
    """A loss whose rows do not affect each other, so that a batch can be cut."""

    arrays: Callable[[Batch], Arrays]  # each [row, ...]
    mean: Callable[..., Tensor]  # of those arrays, as tensors
    units: Callable[[Arrays], int] = lambda arrays: len(arrays[0])  # what the mean is over
    capturable: bool = True  # `mean` never waits for the device, and the arrays come in few shapes

    def of(self, arrays: Arrays, device: torch.device) -> Tensor:
        with mixed_precision(device):
            return self.mean(*(torch.from_numpy(array).to(device) for array in arrays))

    def over(self, arrays: Arrays, n_rows: int, device: torch.device) -> float:
        """The mean over all rows, taken `n_rows` at a time or as many as fit."""

        def total(rows: list[int]) -> float:
            part = [array[rows] for array in arrays]
            return self.of(part, device).item() * self.units(part)

        rows = range(len(arrays[0]))
        batches = [list(rows[start : start + n_rows]) for start in rows[::n_rows]]
        return sum(run_batches(total, batches)) / self.units(arrays)


class Stepper:
    def __init__(self, optimizers: Optimizers, loss: Callable[[Any], Tensor] | RowLoss[Any]) -> None:
        self._optimizers, self._loss = optimizers, loss
        if not isinstance(loss, RowLoss):
            processes.require_alone("this training")
        self._device = optimizers.rate.device
        self._n_parts = 1
        self._may_capture = self._device.type == "cuda" and processes.count() == 1
        self._graphs: dict[object, tuple[torch.cuda.CUDAGraph, list[Tensor], Tensor]] = {}
        self._seen: set[object] = set()

    def step(self, batch: Any, rate: float) -> Tensor:
        self._optimizers.rate.fill_(rate)
        if isinstance(self._loss, RowLoss):
            return self._step_on_rows(self._loss, self._loss.arrays(batch))
        with mixed_precision(self._device):
            value = self._loss(batch)
        value.backward()
        self._optimizers.update()
        return value.detach()

    def _step_on_rows(self, loss: RowLoss[Any], arrays: Arrays) -> Tensor:
        shapes = tuple(array.shape for array in arrays)
        # A shape's first step runs plainly, which is the warm-up that a capture needs.
        if loss.capturable and self._may_capture and shapes in self._seen:
            value = self._if_it_fits(lambda: self._replay(loss, arrays, shapes))
            if value is not None:
                return value
        self._seen.add(shapes)
        while (value := self._if_it_fits(lambda: self._gradients(loss, arrays))) is None:
            if self._graphs:
                self._graphs.clear()
            elif self._n_parts * processes.count() < len(arrays[0]):
                self._n_parts *= 2
            else:
                raise too_large()
        processes.add_up([value, *(w.grad for w in self._optimizers.weights if w.grad is not None)])
        try:
            self._optimizers.update()  # its first call makes the optimiser's state
        except RuntimeError as error:
            raise too_large() if is_out_of_memory(error) else error from None
        return value

    def _if_it_fits(self, work: Callable[[], Tensor]) -> Tensor | None:
        try:
            return work()
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        self._may_capture = False  # graphs keep memory of their own
        self._optimizers.clear()
        return None

    def _gradients(self, loss: RowLoss[Any], arrays: Arrays) -> Tensor:
        """This process's share of the whole batch's loss and gradients."""
        own = np.array_split(np.arange(len(arrays[0])), processes.count())[processes.rank()]
        total = torch.zeros((), device=self._device)
        # A process without a row still needs gradients to add up, so it takes one at no weight.
        for rows in np.array_split(own, min(self._n_parts, len(own))) if len(own) else [np.array([0])]:
            part = [array[rows] for array in arrays]
            value = loss.of(part, self._device) * (len(own) and loss.units(part) / loss.units(arrays))
            value.backward()
            total += value.detach()
        return total

    def _replay(self, loss: RowLoss[Any], arrays: Arrays, shapes: object) -> Tensor:
        if shapes not in self._graphs:
            inputs = [torch.from_numpy(array).to(self._device) for array in arrays]
            graph = torch.cuda.CUDAGraph()
            pool = next((earlier.pool() for earlier, *_ in self._graphs.values()), None)
            if not self._graphs:
                gc.collect()  # what compiling left of the first step would tie the gradients to its stream
            with no_garbage_collection(), torch.cuda.device(self._device), torch.cuda.graph(graph, pool=pool):
                with mixed_precision(self._device):
                    value = loss.mean(*inputs)
                value.backward()
                self._optimizers.update()
            self._graphs[shapes] = graph, inputs, value.detach()
        graph, inputs, value = self._graphs[shapes]
        for tensor, array in zip(inputs, arrays, strict=True):
            tensor.copy_(torch.from_numpy(array).pin_memory(), non_blocking=True)
        graph.replay()
        return value.clone()
