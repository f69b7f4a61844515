"""Joins a Ray cluster, or starts one, with Ray's own reporting and probing turned off."""

import contextlib
import logging
import os
import secrets
import socket
import tempfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import urlsplit

from codetrial.core.errors import InputError, SandboxError
from codetrial.core.extras import require_extra
from codetrial.core.limits import usable_cores

QUIET = {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ACCEL_ENV_VAR_OVERRIDE_ON_ZERO": "0"}
_SMALLEST_OBJECT_STORE = 128 << 20
_CONNECT_SECONDS = 10


@contextlib.contextmanager
def connected(address: str, workers: int | None) -> Iterator[None]:
    require_extra("cluster", "--cluster", "ray")
    with contextlib.ExitStack() as stack:
        if address == "local":
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="ray-", dir="/tmp"))
            settings, variables = _own_cluster(folder, workers or usable_cores())
        else:
            _check_reachable(address)
            settings, variables = {"address": address}, {}
        # Ray reads some of these as it is imported.
        stack.enter_context(_variables(QUIET | variables))
        import ray

        if not ray.is_initialized():
            stack.callback(ray.shutdown)
            try:
                ray.init(logging_level=logging.ERROR, log_to_driver=False, **settings)
            except Exception as error:  # Ray raises plain Exceptions too.
                raise SandboxError(f"cannot use Ray at {address}: {error}") from None
        yield


def _own_cluster(folder: str, cores: int) -> tuple[dict[str, Any], dict[str, str]]:
    settings = {
        "address": "local",
        "num_cpus": cores,
        "num_gpus": 0,
        "object_store_memory": _SMALLEST_OBJECT_STORE,
        # The dashboard asks cloud metadata addresses which cloud this is.
        "include_dashboard": False,
        "_node_ip_address": "127.0.0.1",
        "_temp_dir": folder,
    }
    variables = {
        # Else Ray looks for a route out, and listens on the address that it finds.
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        # Ray runs whatever it is sent, and other users of this machine can reach its ports.
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(32),
        "RAY_raylet_start_wait_time_s": "180",
        "RAY_enable_metrics_collection": "0",
        "RAY_task_events_report_interval_ms": "0",
    }
    return settings, variables


def _check_reachable(address: str) -> None:
    """Ray itself would go on trying for many minutes."""
    if address == "auto":
        return
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port):
        raise InputError(f"{address!r} is no cluster. Give HOST:PORT, `auto` or `local`.")
    try:
        socket.create_connection((host, port), _CONNECT_SECONDS).close()
    except OSError as error:
        raise SandboxError(
            f"no cluster answers at {address} ({error.strerror or error}). "
            "Start one with `ray start --head`, or use --cluster local."
        ) from None


@contextlib.contextmanager
def _variables(values: dict[str, str]) -> Iterator[None]:
    added = {name: value for name, value in values.items() if name not in os.environ}
    os.environ.update(added)
    try:
        yield
    finally:
        for name in added:
            os.environ.pop(name, None)
