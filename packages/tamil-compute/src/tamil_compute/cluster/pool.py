"""The cluster's workers: each holds a GPU or a share of the cores, and takes one call at a time."""

import queue
import threading
import time
import warnings
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, TypeVar

import ray
from ray import cloudpickle

from tamil_compute.cluster.settings import ClusterError, ClusterSettings, Layout, lay_out

Result = TypeVar("Result")

ATTEMPTS = 3
_SECONDS_BETWEEN_LOOKS = 1


class _Worker:
    def ready(self) -> None:
        pass

    def run(self, call: bytes) -> Any:
        return cloudpickle.loads(call)()  # unpickled by Ray, a missing model would be Ray's own error


def _wait(result: Any) -> Any:
    """In Python, since `ray.get` swallows the error that Dagster makes of Ctrl-C."""
    return result.future().result()


class Pool:
    """Any thread may call `run`. A worker starts only when a call finds none free."""

    def __init__(self, settings: ClusterSettings) -> None:
        self.settings = settings
        self.size, self.cpus, gpus = self._layout()
        self.identities: dict[object, object] = {}  # what the workers have said of each model
        self._actor: Any = ray.remote(num_cpus=self.cpus, num_gpus=gpus)(_Worker)
        self._free: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._lock = threading.Lock()
        self._workers: list[Any] = []
        self._n_calls = 0
        self._is_closed = False

    def run(self, call: Callable[[], Result]) -> Result:
        pickled = cloudpickle.dumps(call)
        with self._lock:
            self._n_calls += 1
        try:
            return self._run(pickled)
        finally:
            with self._lock:
                self._n_calls -= 1

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for worker in self._workers:
                ray.kill(worker)
        while self._n_calls:  # Ray must not shut down under a thread that waits on it
            time.sleep(0.05)

    def _run(self, call: bytes) -> Any:
        n_given = 0
        for _ in range(ATTEMPTS + self.size):
            worker = self._take()
            try:
                _wait(worker.ready.remote())  # one that died while idle is no fault of this work
                n_given += 1
                return _wait(worker.run.remote(call))
            except ray.exceptions.RayTaskError as error:
                raise error.cause from error
            except ray.exceptions.RayError as error:  # its process or its node has died, or run out of memory
                cause = str(error).strip().partition("\n")[0]
                self._drop(worker)
            finally:
                if worker in self._workers:
                    self._free.put(worker)
            if n_given == ATTEMPTS:
                break
        raise ClusterError(f"{ATTEMPTS} workers in turn were lost on the same piece of work: {cause}")

    def _take(self) -> Any:
        while True:
            with self._lock:
                if self._is_closed:
                    raise RuntimeError("the connection to the cluster has ended")
                if len(self._workers) < min(self._n_calls, self.size):
                    self._start()
            with suppress(queue.Empty):
                return self._free.get(timeout=_SECONDS_BETWEEN_LOOKS)
            self._layout()  # fails if no node is left to wait for

    def _start(self) -> None:
        """It gets no work until it is up, since another run may hold its place for hours."""
        worker = self._actor.remote()
        self._workers.append(worker)
        started: Future[None] = worker.ready.remote().future()
        started.add_done_callback(lambda _: self._free.put(worker))

    def _drop(self, worker: Any) -> None:
        with self._lock:
            self._workers.remove(worker)
            if not self._is_closed:
                ray.kill(worker)
                warnings.warn("a worker was lost; its work goes to another", stacklevel=1)

    def _layout(self) -> Layout:
        return lay_out([node["Resources"] for node in ray.nodes() if node["Alive"]], self.settings)
