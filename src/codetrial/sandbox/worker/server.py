"""A fork server: a warm interpreter inside the isolation, forked once for each program.

It never sees a task. A fork reads its payload from a socket of its own.
"""

from __future__ import annotations

import contextlib
import functools
import gc
import itertools
import marshal
import os
import resource
import select
import signal
import site
import socket
import sys
from types import ModuleType
from typing import NamedTuple, NoReturn

from . import linux, program
from .frames import receive_packed, receive_packet, send_packet
from .isolation import Isolation, Step
from .processes import Family

_STACK_BYTES = 64 << 20
_DEEPEST_STACK_BYTES = 512 << 20
_PATIENCE = 200
_LINKED = 5
"""The descriptors of a program that has a link."""


def serve(connection: socket.socket, isolation: Isolation, examiner: bool) -> NoReturn:
    try:
        outside = _enter(isolation, examiner)
        send_packet(connection, ("ready",), outside)
        for descriptor in outside:
            os.close(descriptor)
        _Server(connection, isolation).run()
    except (EOFError, ConnectionError):
        pass
    except BaseException as error:
        send_packet(connection, ("broken", f"{type(error).__name__}: {error}"))
    finally:
        os._exit(0)


def _enter(isolation: Isolation, examiner: bool) -> list[int]:
    # Low numbers are kept taken, so that a fork can move its descriptors there in any order.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 3, 4, 5):
        os.dup2(nothing, descriptor)
    listener = isolation.enter_server(examiner)
    # Process 1 is safe from a signal only as long as it has no handler for it.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.chdir(isolation.work)
    os.environ.update(
        HOME=isolation.work,
        TMPDIR=isolation.work,
        PYTHONPATH=isolation.packages,
        PATH=f"{isolation.packages}/.bin:/usr/bin:/bin",
    )
    sys.path.append(isolation.packages)
    # Else multiprocessing would try to start our own script again in each process that it spawns.
    sys.modules["_codetrial_boot"] = sys.modules["__main__"]
    sys.modules["__main__"] = ModuleType("__main__")
    # Python reads this variable itself only from 3.13 on.
    cores = int(os.environ["PYTHON_CPU_COUNT"])
    os.cpu_count = lambda: cores
    site.setquit()
    site.sethelper()
    linux.lowering(resource.RLIMIT_CORE, 0)()
    linux.lowering(resource.RLIMIT_NOFILE, program.OPEN_FILES)()
    # A contest program's runner raises its own, for deep recursion.
    linux.lowering(resource.RLIMIT_STACK, _DEEPEST_STACK_BYTES)()
    deepest = resource.getrlimit(resource.RLIMIT_STACK)[1]
    resource.setrlimit(resource.RLIMIT_STACK, (min(_STACK_BYTES, deepest), deepest))
    return [] if listener is None else [listener]


class _Order(NamedTuple):
    runner: ModuleType
    steps: list[Step]
    purpose: object
    """Where it is set, one fork can serve all jobs that have the same."""


class _Server:
    def __init__(self, connection: socket.socket, isolation: Isolation) -> None:
        self._connection = connection
        self._isolation = isolation
        self._runners: dict[str, ModuleType] = {}
        self._order = functools.lru_cache(4)(self._read_order)
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGCHLD})
        self._woken = linux.signal_descriptor(signal.SIGCHLD)
        self._events = select.poll()
        self._events.register(self._woken, select.POLLIN)
        self._events.register(connection, select.POLLIN)
        self._program = 0
        self._status: int | None = None
        self._cpu_seconds = 0.0
        self._memory_bytes = 0
        self._resident: socket.socket | None = None
        self._resident_for: object = None

    def run(self) -> None:
        try:
            while True:
                request, descriptors = receive_packed(self._connection)
                # With none, it asks us to stop a program that has ended meanwhile.
                if descriptors:
                    self._start(descriptors, *self._order(request, len(descriptors) == _LINKED))
                    send_packet(self._connection, ("ended", *self._finish()))
        finally:
            self._end_all()

    def _read_order(self, request: bytes, linked: bool) -> _Order:
        """A runner with `is_as_new` runs no candidate's code, so one fork of it can serve many."""
        name, limits = marshal.loads(request)
        runner = self._runners.get(name) or self._load(name)
        stays = linked and hasattr(runner, "is_as_new") and self._isolation.reuses_examiners
        purpose = (name, limits["memory_bytes"], limits["disk_bytes"], limits["processes"])
        steps = program.first_steps(self._isolation, limits, stays=stays)
        return _Order(runner, steps, purpose if stays else None)

    def _start(
        self, descriptors: list[int], runner: ModuleType, steps: list[Step], purpose: object
    ) -> None:
        if self._resident and purpose != self._resident_for:
            self._drop_resident()
            os.waitpid(self._program, 0)
            send_packet(self._connection, ("replaced",))
        if self._resident:
            send_packet(self._resident, None, descriptors)
        else:
            if purpose:
                self._resident, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
                self._resident_for = purpose
                self._events.register(self._resident, select.POLLIN)
                descriptors.append(far.detach())
            self._status, self._cpu_seconds, self._memory_bytes = None, 0.0, 0
            self._program = os.fork()
            if not self._program:
                program.become(runner, steps, descriptors, self._isolation.private)
        for descriptor in descriptors:
            os.close(descriptor)

    def _load(self, name: str) -> ModuleType:
        self._runners[name] = __import__(f"_codetrial_{name}", fromlist=["main"])
        # A collection in a fork would touch, and so copy, every page that holds an object.
        gc.freeze()
        return self._runners[name]

    def _finish(self) -> tuple[int | None, float, int, bool]:
        """The exit status, the process's CPU time and memory so far, and whether it stays."""
        stopped = False
        while self._status is None and not stopped:
            ready = dict(self._events.poll())
            if self._resident and self._resident.fileno() in ready:
                try:
                    cpu_seconds, memory_bytes = receive_packet(self._resident)[0]
                    return 0, cpu_seconds, memory_bytes, True
                except (EOFError, ConnectionError):
                    self._drop_resident()
            stopped = self._connection.fileno() in ready
            if self._woken in ready:
                os.read(self._woken, 4096)
                if not self._reap():
                    self._drop_resident()
                    break
        else:
            self._end_all()
        # A program that was already dying when we stopped it keeps its own status.
        status = None if stopped and self._status == -signal.SIGKILL else self._status
        return status, self._cpu_seconds, self._memory_bytes, False

    def _drop_resident(self) -> None:
        if self._resident:
            self._events.unregister(self._resident)
            self._resident.close()
            self._resident = None

    def _reap(self) -> bool:
        """Whether any process is left."""
        while True:
            try:
                process, status, usage = os.wait4(-1, os.WNOHANG)
            except ChildProcessError:
                return False
            if not process:
                return True
            self._cpu_seconds += usage.ru_utime + usage.ru_stime
            self._memory_bytes = max(self._memory_bytes, usage.ru_maxrss * 1024)
            if process == self._program:
                self._status = os.waitstatus_to_exitcode(status)

    def _end_all(self) -> None:
        self._drop_resident()
        if not self._reap():
            return
        with contextlib.suppress(ConnectionError):
            send_packet(self._connection, ("stopping",))
        for turn in itertools.count(1):
            self._kill_descendants()
            if not turn % _PATIENCE:
                self._isolation.end_stragglers()
            select.select([self._woken], [], [], 0.01)
            with contextlib.suppress(BlockingIOError):
                os.read(self._woken, 4096)
            if not self._reap():
                return

    def _kill_descendants(self) -> None:
        if self._isolation.own_process_ids:
            targets = [-1]
        else:
            targets = [process.id for process in Family(os.getpid()).members()]
        for target in targets:
            with contextlib.suppress(ProcessLookupError):
                os.kill(target, signal.SIGKILL)
