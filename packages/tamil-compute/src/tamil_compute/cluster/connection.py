"""Joining a running Ray cluster as its driver."""

import gc
import ipaddress
import logging
import os
import socket
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from typing import TYPE_CHECKING

from tamil_compute.cluster.settings import ClusterError, ClusterSettings

if TYPE_CHECKING:
    from tamil_compute.cluster.pool import Pool

_TIMEOUT_SECONDS = 5
_GRPC_GREETING = b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"
# Ray reads these when it is imported.
_ENVIRONMENT = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_AUTO_CONNECT": "0",  # a call after the end would start a cluster of its own
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",  # under `uv run`, Ray would upload the working folder
}


@contextmanager
def joined(settings: ClusterSettings) -> Iterator["Pool"]:
    if not find_spec("ray"):
        raise ClusterError("a cluster address needs Ray; install the `ray` extra: tamil-compute[ray]")
    if _reach(settings.address).is_loopback:
        # Despite its name, this stops Ray on any system from looking for the machine's outside address.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ.update(_ENVIRONMENT)
    if (torch := sys.modules.get("torch")) and torch.cuda.is_initialized():
        gc.collect()
        torch.cuda.empty_cache()  # a worker may be given the card that this process has trained on
    import ray

    from tamil_compute.cluster.pool import Pool

    # Ray has no setting for where it reports a lost worker, and standard output may hold a JSON document.
    vars(ray._private.worker)["print_to_stdstream"] = lambda data, **_: print(*data["lines"], file=sys.stderr)
    try:
        ray.init(settings.address, logging_level=logging.ERROR, log_to_driver=False)
    except (OSError, RuntimeError, ray.exceptions.RayError) as error:
        cause = str(error).strip().partition("\n")[0]
        if isinstance(error.__cause__, RuntimeError):  # Ray has found no node on this machine
            cause = f"this machine must be a node; run `ray start --address {settings.address} --num-cpus 0`"
        raise ClusterError(f"cannot join the Ray cluster at {settings.address}: {cause}") from None
    try:
        with closing(Pool(settings)) as pool:
            yield pool
    finally:
        ray.shutdown()


def _reach(address: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address:
    """Ray itself would keep trying for minutes, also at the port of a dashboard or of Redis."""
    host, _, port = address.rpartition(":")
    try:
        with socket.create_connection((host.strip("[]"), int(port)), _TIMEOUT_SECONDS) as head:
            if os.environ.get("RAY_USE_TLS", "0").lower() not in ("1", "true"):
                head.sendall(_GRPC_GREETING)
                if head.recv(9)[3:4] != b"\x04":  # a settings frame
                    raise OSError("another program has that port")
            return ipaddress.ip_address(head.getpeername()[0])
    except OSError as error:
        raise ClusterError(f"no Ray cluster answers at {address}: {error.strerror or error}") from None
