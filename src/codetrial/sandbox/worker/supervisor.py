"""Sets the isolation up once, then runs the driver's jobs one at a time."""

from __future__ import annotations

import contextlib
import fcntl
import gc
import os
import select
import signal
import socket
from typing import Any

from . import frames, server
from .isolation import Isolation
from .job import Job
from .processes import Family
from .watch import Seat

_FROM_DRIVER, _TO_DRIVER = 0, 1
_PYTHON_IGNORES = {signal.SIGPIPE, signal.SIGXFSZ}


def main() -> None:
    try:
        for name in frames.receive(_FROM_DRIVER):
            __import__(name)
        gc.freeze()
        gc.enable()
        _work(frames.receive(_FROM_DRIVER))
    except (EOFError, ConnectionError):
        pass
    except OSError as error:
        frames.send(_TO_DRIVER, {"error": str(error)})
    os._exit(0)


def _work(config: dict[str, Any]) -> None:
    os.umask(0o022)
    # What the driver ignores is inherited, and would disable timers and waiting for children.
    for number in signal.valid_signals() - _PYTHON_IGNORES:
        if signal.getsignal(number) == signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    os.environ.pop("LD_BIND_NOW", None)
    if config["core"] is not None:
        os.sched_setaffinity(0, {config["core"]})
    isolation = _choose(config)
    seats: dict[str, Seat] = {}
    try:
        isolation.prepare()
        # Both are forked before the first job arrives, so neither inherits any of its data.
        for role in ("candidate", "examiner"):
            seats[role] = _start_server(isolation, role, seats)
        for seat in seats.values():
            _await_ready(seat, isolation)
        nothing = os.open(os.devnull, os.O_RDWR)
        while True:
            programs = frames.receive(_FROM_DRIVER)
            frames.send(_TO_DRIVER, Job(isolation, _FROM_DRIVER).run(programs, seats, nothing))
            isolation.scratch.reset()
    finally:
        _shut_down(list(seats.values()))
        isolation.remove()


def _choose(config: dict[str, Any]) -> Isolation:
    if config["level"] == "namespace":
        from .namespace import Namespace

        return Namespace(config)
    if config["level"] == "landlock":
        from .landlock import Landlock

        return Landlock(config)
    if config["level"] == "container":
        from .container import Container

        return Container(config)
    return Isolation(config)


def _start_server(isolation: Isolation, role: str, others: dict[str, Seat]) -> Seat:
    near, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    process = os.fork()
    if not process:
        for connection in (near, *(seat.connection for seat in others.values())):
            connection.close()
        moved = socket.socket(fileno=fcntl.fcntl(far, fcntl.F_DUPFD_CLOEXEC, 16))
        far.close()
        server.serve(moved, isolation, examiner=role == "examiner")
    far.close()
    return Seat(near, Family(process))


def _await_ready(seat: Seat, isolation: Isolation) -> None:
    message, descriptors = frames.receive_packet(seat.connection)
    if message[0] != "ready":
        raise OSError(message[1])
    if isolation.own_process_ids:
        (inner,) = seat.family.members()
        seat.family = Family(inner.id)
    if descriptors:
        from .guard import Guard

        seat.guard = Guard(descriptors[0], seat.family, isolation.scratch)


def _shut_down(seats: list[Seat]) -> None:
    """A server kills what it runs when its connection closes, and may need its guard for that."""
    for seat in seats:
        seat.connection.close()
    for seat in seats:
        if not (guard := seat.guard):
            continue
        guard.processes_allowed = 0
        events = select.poll()
        events.register(guard.listener, select.POLLIN)
        while not os.waitpid(seat.family.server, os.WNOHANG)[0]:
            if any(event & select.POLLIN for _, event in events.poll(5)):
                guard.answer()
    with contextlib.suppress(ChildProcessError):
        while True:
            os.wait()
