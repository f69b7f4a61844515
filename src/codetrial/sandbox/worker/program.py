"""A fork of the fork server, from taking on its limits to its exit."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import math
import os
import resource
import socket
import sys
from functools import partial
from types import ModuleType
from typing import Any, NoReturn

from . import frames, linux
from .isolation import Isolation, Step

CHANNEL = 3
"""A program's descriptors: the standard three, its payload and report, and the link as 4."""
_SERVER = 5
OPEN_FILES = 1024
_LARGEST_TO_STAY = 128 << 20


def first_steps(isolation: Isolation, limits: dict[str, Any], *, stays: bool) -> list[Step]:
    """Made in the server, since each object that a fork touches costs it a copy of a page."""
    # The supervisor stops a program long before this: it is for when that one is gone.
    backstop = linux.lowering(resource.RLIMIT_CPU, math.ceil(limits["cpu_seconds"]) + 5)
    return [
        partial(_signal.pthread_sigmask, _signal.SIG_SETMASK, ()),
        partial(_signal.signal, _signal.SIGINT, _signal.default_int_handler),
        # Not a session: the scheduler makes a group of each, which is slow and starves others.
        partial(os.setpgid, 0, 0),
        linux.prepared("prctl", linux.SET_DUMPABLE, 1, 0, 0, 0),
        *isolation.program_steps(limits["processes"]),
        linux.lowering(resource.RLIMIT_DATA, limits["memory_bytes"] + limits["unused_bytes"]),
        linux.lowering(resource.RLIMIT_FSIZE, limits["disk_bytes"]),
        *([] if stays else [backstop]),
    ]


def become(runner: ModuleType, steps: list[Step], descriptors: list[int], private: str) -> NoReturn:
    """With a sixth descriptor, a socket to the server, it may stay to run further jobs."""
    try:
        for step in steps:
            step()
        _move_into_place(descriptors)
        os.closerange(len(descriptors), OPEN_FILES)
        server = socket.socket(fileno=_SERVER) if len(descriptors) > _SERVER else None
        while True:
            frames.write_all(CHANNEL, runner.main(frames.read_all(CHANNEL), private))
            if server is None or not runner.is_as_new() or not _await_job(server):
                os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(1)


def _move_into_place(descriptors: list[int]) -> None:
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number, number < CHANNEL)


def _await_job(server: socket.socket) -> bool:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    if usage.ru_maxrss * 1024 > _LARGEST_TO_STAY:
        return False
    sys.stdout.flush()
    # As an exit would, this tells the candidate and the supervisor that the job is over.
    _move_into_place([0] * _SERVER)
    frames.send_packet(server, (usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024))
    try:
        descriptors = frames.receive_packet(server)[1]
    except EOFError:
        return False
    _move_into_place(descriptors)
    for descriptor in descriptors:
        os.close(descriptor)
    return True
