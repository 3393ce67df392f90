"""What can be known of this machine without importing torch, which takes longer than a small job."""

import os
import sys
from pathlib import Path

import psutil

# Of NVIDIA's drivers, Jetson's among them, of AMD's, and of WSL.
_GPU_FILES = ["nvidia*", "nvgpu", "nvhost*", "kfd", "dxg"]


def is_cpu(device: str) -> bool:
    """Whether a `device` setting means the CPU. A wrong setting fails, as in `pick_device`."""
    if device == "cpu" or (device == "auto" and not _may_have_gpu()):
        return True
    from tamil_compute.device import pick_device

    return pick_device(device).type == "cpu"


def cores() -> int:
    """The physical cores that this process may use, or as many as OMP_NUM_THREADS says."""
    if (wanted := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(wanted):
        return int(wanted)
    allowed = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return min(allowed, psutil.cpu_count(logical=False) or allowed)


def _may_have_gpu() -> bool:
    if sys.platform == "win32" or "torch" in sys.modules:  # then torch is the one to ask
        return True
    return any(any(Path("/dev").glob(pattern)) for pattern in _GPU_FILES)
