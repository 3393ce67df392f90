"""Which device to compute on, and in what precision."""

from contextlib import AbstractContextManager

import torch

from tamil_text import InputError


def pick_device(wanted: str = "auto") -> torch.device:
    if wanted == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    if wanted.partition(":")[0] not in ("cpu", "cuda", "mps"):
        raise InputError(f"device must be auto, cpu, cuda or mps, got {wanted!r}")
    device = torch.device(wanted)
    if not torch.get_device_module(device).is_available():
        raise InputError(f"device {wanted!r} is not available here; use 'auto' or 'cpu'")
    return device


def fast_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware has it. A CPU that emulates it is several times slower than in fp32."""
    if device.type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        native = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.bfloat16 if native else torch.float32


def mixed_precision(device: torch.device) -> AbstractContextManager[object]:
    return torch.autocast(device.type, torch.bfloat16, enabled=fast_dtype(device) == torch.bfloat16)
