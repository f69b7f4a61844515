"""A fork of the fork server, from taking on its limits to its exit."""

from __future__ import annotations

import math
import os
import resource
import signal
import socket
import sys
from types import ModuleType
from typing import Any, NoReturn

from . import frames, linux
from .isolation import Isolation

CHANNEL = 3
"""A program's descriptors: the standard three, its payload and report, and the link as 4."""
_SERVER = 5
OPEN_FILES = 1024
_LARGEST_TO_STAY = 128 << 20


def become(
    runner: ModuleType, isolation: Isolation, descriptors: list[int], limits: dict[str, Any]
) -> NoReturn:
    """With a sixth descriptor, a socket to the server, it may stay to run further jobs."""
    try:
        signal.set_wakeup_fd(-1)
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        # Not a session: the scheduler makes a group of each, which is slow and starves others.
        os.setpgid(0, 0)
        linux.prctl(linux.SET_DUMPABLE, 1)
        isolation.enter_program(limits["processes"])
        _move_into_place(descriptors)
        os.closerange(len(descriptors), OPEN_FILES)
        lower(resource.RLIMIT_DATA, limits["memory_bytes"])
        lower(resource.RLIMIT_FSIZE, limits["disk_bytes"])
        server = socket.socket(fileno=_SERVER) if len(descriptors) > _SERVER else None
        if server is None:
            # The supervisor stops a program long before this: it is for when that one is gone.
            lower(resource.RLIMIT_CPU, math.ceil(limits["cpu_seconds"]) + 5)
        while True:
            frames.write_all(CHANNEL, runner.main(frames.read_all(CHANNEL), isolation.private))
            if server is None or not runner.is_as_new() or not _await_job(server):
                os._exit(0)
    except BaseException:
        sys.excepthook(*sys.exc_info())
        sys.stderr.flush()
    finally:
        os._exit(1)


def _move_into_place(descriptors: list[int]) -> None:
    for number, descriptor in enumerate(descriptors):
        os.dup2(descriptor, number, inheritable=number < CHANNEL)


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


def lower(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))
