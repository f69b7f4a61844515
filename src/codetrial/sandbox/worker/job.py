"""Runs one job to its end: a candidate, an examiner, or the two with a link between them."""

from __future__ import annotations

import functools
import math
import os
import select
import socket
import time
from collections.abc import Callable
from typing import Any

from .isolation import Isolation
from .watch import Seat, Stream, Watch

_TICK_SECONDS = 0.05
_GRACE_SECONDS = 1.0
"""How long an examiner may sleep once the candidate is gone."""
_LEAVING_SECONDS = 0.003
"""A candidate exits when its examiner does, which costs less than being stopped."""
_STARVED = 100
"""Past this many times the wall limit, the machine is at fault and the job is given up."""


class Job:
    def __init__(self, isolation: Isolation, driver: int) -> None:
        self._isolation = isolation
        self._events = select.poll()
        self._handlers: dict[int, Callable[[int], None]] = {}
        self._watches: dict[str, Watch] = {}
        self._asleep_seconds = self._grace_seconds = 0.0
        self._leave_by = math.inf
        self._on(driver, select.POLLIN, lambda _: self._hear_driver(driver))
        self._driver = driver

    def run(
        self, programs: dict[str, dict[str, Any]], seats: dict[str, Seat], nothing: int
    ) -> dict[str, Any]:
        first = programs.get("candidate") or programs["examiner"]
        self._isolation.limit_disk(first["limits"]["disk_bytes"])
        started = measured = time.monotonic()
        link = self._link(programs)
        for index, (role, program) in enumerate(programs.items()):
            self._add(
                role, Watch(seats[role], program, nothing, link[index].fileno() if link else None)
            )
        for end in link:
            end.close()
        while any(watch.ended is None for watch in self._watches.values()):
            wait_seconds = _LEAVING_SECONDS if self._leave_by < math.inf else _TICK_SECONDS
            for descriptor, events in self._events.poll(wait_seconds * 1000):
                self._handlers[descriptor](events)
            now = time.monotonic()
            if now >= self._leave_by:
                self._leave_by = math.inf
                self._watches["candidate"].stop()
            if now - measured >= _TICK_SECONDS:
                self._measure(now - measured)
                measured = time.monotonic()
                if now - started > _STARVED * max(first["limits"]["wall_seconds"], 6):
                    raise OSError("the machine is too busy to run the program")
        seconds = time.monotonic() - started
        return {role: watch.finish(seconds) for role, watch in self._watches.items()}

    def _link(self, programs: dict[str, dict[str, Any]]) -> tuple[socket.socket, ...]:
        if not programs.get("candidate", {}).get("service"):
            return socket.socketpair() if len(programs) == 2 else ()
        with socket.socket(fileno=os.dup(self._driver)) as driver:
            descriptors = socket.recv_fds(driver, 1, 1)[1]
        if not descriptors:
            raise EOFError
        return (socket.socket(fileno=descriptors[0]),)

    def _hear_driver(self, driver: int) -> None:
        """One byte asks to stop a service."""
        if not os.read(driver, 1):
            raise EOFError
        self._watches["candidate"].stop()

    def _add(self, role: str, watch: Watch) -> None:
        self._watches[role] = watch
        self._on(watch.seat.connection.fileno(), select.POLLIN, lambda _: self._hear(role))
        self._on(watch.channel.fileno(), watch.channel_events, lambda e: self._talk(watch, e))
        for stream in watch.outputs:
            self._on(stream.descriptor, select.POLLIN, functools.partial(self._drain, stream))
        if guard := watch.seat.guard:
            self._on(
                guard.listener,
                select.POLLIN,
                lambda e: guard.answer() if e & select.POLLIN else None,
            )

    def _on(self, descriptor: int, events: int, handler: Callable[[int], None]) -> None:
        self._events.register(descriptor, events)
        self._handlers[descriptor] = handler

    def _hear(self, role: str) -> None:
        watch = self._watches[role]
        watch.hear_server()
        if role == "examiner" and watch.ended and "candidate" in self._watches:
            self._leave_by = time.monotonic() + _LEAVING_SECONDS

    def _talk(self, watch: Watch, events: int) -> None:
        if events & select.POLLOUT:
            watch.feed()
            self._events.modify(watch.channel, watch.channel_events)
        if events & ~select.POLLOUT:
            self._drain(watch.report, events)

    def _drain(self, stream: Stream, events: int) -> None:
        if not stream.read():
            self._events.unregister(stream.descriptor)

    def _measure(self, elapsed: float) -> None:
        live = [watch for watch in self._watches.values() if watch.ended is None]
        awake = [watch.measure(self._isolation) for watch in live]
        if not any(awake):
            # A late tick means that we lacked a core, and the program may have waited for us.
            slept = min(elapsed, 2 * _TICK_SECONDS)
            self._asleep_seconds += slept
            self._grace_seconds += slept if len(live) < len(self._watches) else 0
        for watch in live:
            if self._asleep_seconds > watch.limits["wall_seconds"]:
                watch.stop("wall")
            elif self._grace_seconds > _GRACE_SECONDS:
                watch.stop()
