"""Running a model over batches: several at once, and in halves when memory runs out."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

from tamil_text import InputError

if TYPE_CHECKING:
    import torch

Result = TypeVar("Result")


def encoder_tokens(device: "torch.device", on_cpu: int = 1024) -> int:
    """How many tokens an encoder should take at once: a cache's worth on a CPU, more on a larger card."""
    if device.type != "cuda":
        return on_cpu
    import torch

    return min(32768, torch.cuda.get_device_properties(device).total_memory // 2**20)


def run_batches(
    run: Callable[[list[int]], Result], batches: Iterable[list[int]], workers: int = 1
) -> Iterator[Result]:
    """Results in the rows' order. On an error or Ctrl-C, batches that have not begun never do."""
    if workers == 1:
        yield from chain.from_iterable(_halving(run, rows) for rows in batches)
        return
    with ThreadPoolExecutor(workers) as pool:
        yield from chain.from_iterable(pool.map(partial(_halving, run), batches))


def is_out_of_memory(error: RuntimeError) -> bool:
    import torch

    return isinstance(error, torch.OutOfMemoryError) or "MPS backend out of memory" in str(error)


def too_large() -> InputError:
    return InputError("the GPU is out of memory with even one row; free it, or set the device to 'cpu'")


def _halving(run: Callable[[list[int]], Result], rows: list[int]) -> list[Result]:
    try:
        return [run(rows)]
    except RuntimeError as error:
        if not is_out_of_memory(error):
            raise
        if len(rows) == 1:
            raise too_large() from None
    import torch

    # Outside the handler, whose traceback holds the memory.
    torch.cuda.empty_cache()  # torch cannot do that itself while it captures a graph
    return _halving(run, rows[: len(rows) // 2]) + _halving(run, rows[len(rows) // 2 :])
