"""Which device to compute on, and in what precision."""

import gc
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

import torch
from torch.nn.attention import SDPBackend, sdpa_kernel

from tamil_text import InputError

# cuDNN's attention plans again for every new length.
ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]


def pick_device(wanted: str = "auto") -> torch.device:
    if wanted == "auto":
        wanted = "cuda" if torch.cuda.is_available() else "cpu"
    if wanted.partition(":")[0] not in ("cpu", "cuda", "mps"):
        raise InputError(f"device must be auto, cpu, cuda or mps, got {wanted!r}")
    device = torch.device(wanted)
    if not torch.get_device_module(device).is_available():
        raise InputError(f"device {wanted!r} is not available here; use 'auto' or 'cpu'")
    if wanted == "cuda" and "LOCAL_RANK" in os.environ:  # under torchrun, a card for each process
        torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
    elif device.type == "cuda" and device.index is not None:  # seeds and streams go to the current card
        torch.cuda.set_device(device)
    return device


def fast_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware has it. A CPU that emulates it is several times slower than in fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


@contextmanager
def mixed_precision(device: torch.device) -> Iterator[None]:
    is_bf16 = fast_dtype(device) == torch.bfloat16
    with torch.autocast(device.type, torch.bfloat16, enabled=is_bf16), sdpa_kernel(ATTENTION):
        yield


@contextmanager
def no_garbage_collection() -> Iterator[None]:
    """For the capture of a CUDA graph, which fails if an earlier graph is freed meanwhile."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def can_compile(device: torch.device) -> bool:
    """Triton needs a card of 2017 or later, and builds its launchers with a C compiler."""
    if device.type != "cuda" or torch.cuda.get_device_capability(device) < (7, 0):
        return False
    return bool(find_spec("triton") and any(map(shutil.which, [os.environ.get("CC", "gcc"), "clang"])))
