"""Keeping freed memory for the next batch.

glibc hands every large block back to the system when it is freed, so each step of a model on a CPU would
have the kernel map and zero its tensors anew.
"""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _MMAP_MAX = -1, -3, -4  # malloc.h
_KEEPING = {_TRIM_THRESHOLD: 2**31 - 1, _MMAP_MAX: 0}
# Where glibc's own tuning ends up, which the first `mallopt` turns off.
_USUAL = {_TRIM_THRESHOLD: 2**26, _MMAP_THRESHOLD: 2**25, _MMAP_MAX: 2**16}

_lock, _n_users = threading.Lock(), 0


@contextmanager
def reusing_memory() -> Iterator[None]:
    """The memory goes back to the system when the last such block ends."""
    _count_user(+1)
    try:
        yield
    finally:
        _count_user(-1)


def _count_user(change: int) -> None:
    global _n_users
    if platform.libc_ver()[0] != "glibc":
        return
    libc = ctypes.CDLL(None)
    with _lock:
        _n_users += change
        for option, value in (_KEEPING if _n_users else _USUAL).items():
            libc.mallopt(option, value)
        if not _n_users:
            libc.malloc_trim(0)
