"""Running work in a process of its own, with no saved results. `resource` needs Linux or macOS."""

import multiprocessing
import os
import resource
import sys
import tempfile
import traceback
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

from tamil_compute.cache import cache_folder
from tamil_compute.int8 import conversions_folder


class Finished(NamedTuple):
    value: Any = None
    peak_mb: int | None = None  # of its largest process
    error: str = ""


def conversions() -> Path:
    """Inside such a process: the one part of the cache that outlives it, for us and for peers alike."""
    return conversions_folder().resolve()


def _measured(cache: str, work: Callable[..., Any], *arguments: Any) -> Finished:
    os.environ["TAMILBENCH_CACHE"] = cache
    value = work(*arguments)
    peak = max(resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return Finished(value, peak // (2**20 if sys.platform == "darwin" else 2**10))


def in_new_process(work: Callable[..., Any], *arguments: Any) -> Finished:
    """A failure is printed and returned, so that the other runs go on."""
    kept = cache_folder().resolve() / "benchmarks"
    kept.mkdir(parents=True, exist_ok=True)
    with (
        tempfile.TemporaryDirectory() as cache,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        for name in (conversions_folder().name, "tokenizers"):
            Path(cache, name).symlink_to(kept)
        try:
            return pool.submit(_measured, cache, work, *arguments).result()
        except Exception as error:
            traceback.print_exc()
            return Finished(error=traceback.format_exception_only(error)[0].strip().splitlines()[0])
