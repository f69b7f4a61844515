"""Runs a compiler's steps. The report is a line of JSON, and then the built files' bytes."""

from __future__ import annotations

import json
import marshal
import os
import signal

from . import files
from .files import OUT

MOST_SAID = 1 << 16


def main(payload: bytes, private: str) -> bytes:
    sources, steps, variables = marshal.loads(payload)
    lay_out(sources)
    environment = {**os.environ, **variables}
    for step in steps:
        status, said = _run(step, environment)
        if status:
            return report(status, said)
    return report(0, b"")


def _run(step: tuple[str, ...], environment: dict[str, str]) -> tuple[int, bytes]:
    """Without `subprocess`, whose code and imports cost each fork more."""
    near, far = os.pipe()
    outputs = [(os.POSIX_SPAWN_DUP2, far, 1), (os.POSIX_SPAWN_DUP2, far, 2)]
    # Python ignores these, and a compiler would inherit that.
    ignored = (signal.SIGPIPE, signal.SIGXFSZ)
    process = os.posix_spawnp(step[0], step, environment, file_actions=outputs, setsigdef=ignored)
    os.close(far)
    said = b""
    while more := os.read(near, MOST_SAID):
        said += more[: MOST_SAID - len(said)]
    os.close(near)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1]), said


def lay_out(sources: dict[str, bytes]) -> None:
    files.write(sources)
    os.makedirs(OUT, exist_ok=True)


def report(status: int, said: bytes) -> bytes:
    built = {} if status else files.read(OUT)
    head = {
        "status": status,
        "said": said.decode(errors="replace").replace(os.getcwd() + "/", ""),
        "sizes": {name: len(data) for name, data in built.items()},
    }
    return b"".join([json.dumps(head).encode(), b"\n", *built.values()])
