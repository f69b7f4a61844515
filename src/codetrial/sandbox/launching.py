"""Starts a worker's process. It imports little, so that a command can do this before all else."""

import contextlib
import os
import socket
import subprocess
import sys
from collections.abc import Iterator, Sequence

from codetrial.sandbox.worker import frames

WORKER = os.path.join(os.path.dirname(__file__), "worker")
ENVIRONMENT = {
    "LANG": "C.UTF-8",
    "TZ": "UTC",
    "USER": "nobody",
    "PYTHONUTF8": "1",
    # The order of a set of strings must not differ between two runs of one answer.
    "PYTHONHASHSEED": "0",
    # A pool with a process for each core of a large machine would pass the process limit.
    "PYTHON_CPU_COUNT": "2",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class Launched:
    """It has imported `preload`, and waits to be told how to isolate itself."""

    def __init__(self, python: str, runtimes: dict[str, str], preload: Sequence[str]) -> None:
        self.recipe = (python, runtimes, tuple(preload))
        # Some builds of Python cannot start without their library path.
        libraries = {name: os.environ[name] for name in ("LD_LIBRARY_PATH",) if name in os.environ}
        boot = os.path.join(runtimes["worker"], "boot.py")
        self.connection, far = socket.socketpair()
        self.connection.setblocking(True)
        far.setblocking(True)
        with far:
            self.process = subprocess.Popen(
                [python, "-S", "-s", boot, *(f"{k}={v}" for k, v in runtimes.items())],
                stdin=far.fileno(),
                stdout=far.fileno(),
                stderr=subprocess.PIPE,
                bufsize=0,
                # Else each fork would look the same C functions up again.
                env=ENVIRONMENT | libraries | {"LD_BIND_NOW": "1"},
                cwd="/",
                # Ctrl-C is for the driver.
                start_new_session=True,
            )
        with contextlib.suppress(ConnectionError):
            frames.send(self.connection.fileno(), tuple(preload))


_waiting: list[Launched] = []


def own_python() -> str:
    """Outside its virtual environment."""
    return os.path.realpath(getattr(sys, "_base_executable", sys.executable))


def launch(python: str, runtimes: dict[str, str], preload: Sequence[str]) -> Launched:
    for ready in list(_waiting):
        if ready.recipe == (python, runtimes, tuple(preload)):
            # Another thread may take it first.
            with contextlib.suppress(ValueError):
                _waiting.remove(ready)
                return ready
    return Launched(python, runtimes, preload)


@contextlib.contextmanager
def head_start(runtimes: dict[str, str], preload: Sequence[str]) -> Iterator[None]:
    """Two workers load on other cores while the driver does. Any that `launch` leaves are ended."""
    # The pool reports why a worker cannot start.
    with contextlib.suppress(OSError):
        for _ in range(2 if sys.platform == "linux" else 0):
            _waiting.append(Launched(own_python(), {"worker": WORKER, **runtimes}, preload))
    try:
        yield
    finally:
        while _waiting:
            unused = _waiting.pop()
            with unused.connection, unused.process:
                unused.process.kill()
