"""A fork server: a warm interpreter inside the isolation, forked once for each program.

It never sees a task. A fork reads its payload from a socket of its own.
"""

from __future__ import annotations

import contextlib
import gc
import marshal
import math
import os
import resource
import select
import signal
import site
import socket
import sys
from collections.abc import Callable
from types import ModuleType
from typing import Any, NoReturn

from . import frames, linux
from .isolation import Isolation
from .processes import Family

CHANNEL = 3
"""A program's descriptors: the standard three, its payload and report, and the link as 4."""
_STACK_BYTES = 64 << 20
_OPEN_FILES = 1024
_MESSAGE_BYTES = 1 << 16


def send(connection: socket.socket, message: Any, descriptors: list[int] | None = None) -> None:
    if descriptors:
        socket.send_fds(connection, [marshal.dumps(message)], descriptors)
    else:
        connection.send(marshal.dumps(message))


def receive(connection: socket.socket) -> tuple[Any, list[int]]:
    data, descriptors, _, _ = socket.recv_fds(connection, _MESSAGE_BYTES, 8)
    if not data:
        raise EOFError
    return marshal.loads(data), descriptors


def serve(connection: socket.socket, isolation: Isolation, examiner: bool) -> NoReturn:
    try:
        outside = _enter(isolation, examiner)
        send(connection, ("ready",), outside)
        for descriptor in outside:
            os.close(descriptor)
        _Server(connection, isolation).run()
    except (EOFError, ConnectionError):
        pass
    except BaseException as error:
        send(connection, ("broken", f"{type(error).__name__}: {error}"))
    finally:
        os._exit(0)


def _enter(isolation: Isolation, examiner: bool) -> list[int]:
    # Low numbers are kept taken, so that a fork can move its descriptors there in any order.
    nothing = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 3, 4):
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
    site.setquit()
    site.sethelper()
    _lower(resource.RLIMIT_CORE, 0)
    _lower(resource.RLIMIT_NOFILE, _OPEN_FILES)
    _lower(resource.RLIMIT_STACK, _STACK_BYTES)
    return [] if listener is None else [listener]


class _Server:
    def __init__(self, connection: socket.socket, isolation: Isolation) -> None:
        self._connection = connection
        self._isolation = isolation
        self._runners: dict[str, Callable[[bytes, str], bytes]] = {}
        self._woken, wake = os.pipe2(os.O_NONBLOCK)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # A call that waits for the guard must start again after the signal, and not fail.
        signal.siginterrupt(signal.SIGCHLD, False)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        self._events = select.poll()
        self._events.register(self._woken, select.POLLIN)
        self._events.register(connection, select.POLLIN)
        self._program = 0
        self._status: int | None = None
        self._cpu_seconds = 0.0
        self._memory_bytes = 0

    def run(self) -> None:
        while True:
            request, descriptors = receive(self._connection)
            if not descriptors:
                continue  # A request to stop a program that has ended meanwhile.
            runner = self._runners.get(request[0]) or self._load(request[0])
            self._program = os.fork()
            if not self._program:
                self._become(runner, descriptors, *request[1:])
            for descriptor in descriptors:
                os.close(descriptor)
            self._status, self._cpu_seconds, self._memory_bytes = None, 0.0, 0
            stopped = self._wait()
            self._end_the_rest()
            # A program that was already dying when we stopped it keeps its own status.
            status = None if stopped and self._status == -signal.SIGKILL else self._status
            send(self._connection, ("ended", status, self._cpu_seconds, self._memory_bytes))

    def _load(self, name: str) -> Callable[[bytes, str], bytes]:
        self._runners[name] = __import__(f"_codetrial_{name}", fromlist=["main"]).main
        # A collection in a fork would touch, and so copy, every page that holds an object.
        gc.freeze()
        return self._runners[name]

    def _become(
        self,
        runner: Callable[[bytes, str], bytes],
        descriptors: list[int],
        limits: dict[str, Any],
    ) -> NoReturn:
        try:
            signal.set_wakeup_fd(-1)
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            signal.signal(signal.SIGINT, signal.default_int_handler)
            # Not a session: the scheduler makes a group of each, which is slow and starves others.
            os.setpgid(0, 0)
            linux.prctl(linux.SET_DUMPABLE, 1)
            self._isolation.enter_program(limits["processes"])
            for number, descriptor in enumerate(descriptors):
                os.dup2(descriptor, number, inheritable=number < CHANNEL)
            os.closerange(len(descriptors), _OPEN_FILES)
            # The supervisor stops a program long before this: it is for when that one is gone.
            _lower(resource.RLIMIT_CPU, math.ceil(limits["cpu_seconds"]) + 5)
            _lower(resource.RLIMIT_DATA, limits["memory_bytes"])
            _lower(resource.RLIMIT_FSIZE, limits["disk_bytes"])
            frames.write_all(CHANNEL, runner(frames.read_all(CHANNEL), self._isolation.private))
            os._exit(0)
        except BaseException:
            sys.excepthook(*sys.exc_info())
            sys.stderr.flush()
        finally:
            os._exit(1)

    def _wait(self) -> bool:
        """True where we were told to stop the program."""
        while self._status is None:
            if any(descriptor != self._woken for descriptor, _ in self._events.poll()):
                return True
            os.read(self._woken, 4096)
            with contextlib.suppress(ChildProcessError):
                self._reap()
        return False

    def _reap(self) -> None:
        """Raises ChildProcessError once none is left."""
        while True:
            process, status, usage = os.wait4(-1, os.WNOHANG)
            if not process:
                return
            self._cpu_seconds += usage.ru_utime + usage.ru_stime
            self._memory_bytes = max(self._memory_bytes, usage.ru_maxrss * 1024)
            if process == self._program:
                self._status = os.waitstatus_to_exitcode(status)

    def _end_the_rest(self) -> None:
        with contextlib.suppress(ChildProcessError):
            self._reap()
            with contextlib.suppress(ConnectionError):
                send(self._connection, ("stopping",))
            while True:
                self._kill_descendants()
                select.select([self._woken], [], [], 0.01)
                with contextlib.suppress(BlockingIOError):
                    os.read(self._woken, 4096)
                self._reap()

    def _kill_descendants(self) -> None:
        if self._isolation.own_process_ids:
            targets = [-1]
        else:
            targets = [process.id for process in Family(os.getpid()).members()]
        for target in targets:
            with contextlib.suppress(ProcessLookupError):
                os.kill(target, signal.SIGKILL)


def _lower(kind: int, value: int) -> None:
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    resource.setrlimit(kind, (value, value))
