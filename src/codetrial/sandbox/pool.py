"""Warm workers on this machine."""

import contextlib
import itertools
import os
import queue
import sys
import threading
from typing import Self

import msgspec

from codetrial.core.errors import SandboxError
from codetrial.sandbox.jobs import Execution, Grant, Job, Program
from codetrial.sandbox.launching import ENVIRONMENT
from codetrial.sandbox.view import View, with_grant
from codetrial.sandbox.workers import LocalService, LocalWorker, Worker, describe

_NEWEST_LANDLOCK = 1000


class Pool:
    """`size` workers that see one view, started as they are needed."""

    def __init__(
        self, level: str, view: View, size: int, *, landlock_abi: int = _NEWEST_LANDLOCK
    ) -> None:
        if sys.platform != "linux" and level != "container":
            raise SandboxError(f"the level {level} needs Linux")
        self.level = level
        self.size = size
        self._view, self._landlock_abi = view, landlock_abi
        self._config = msgspec.structs.asdict(view) | {
            "level": level,
            "landlock_abi": landlock_abi,
            "temp": temporary_folder(),
        }
        # A job's processes wake each other all the time, which costs far less on one core. Only a
        # pool that fills the machine evenly can give each worker one without getting in the way.
        cores = [] if level == "container" else sorted(os.sched_getaffinity(0))
        self._cores = itertools.cycle(cores if cores and not size % len(cores) else [None])
        self._lock = threading.Lock()
        self._closed = False
        self._busy: set[Worker] = set()
        self._idle: queue.LifoQueue[Worker | None] = queue.LifoQueue()
        for _ in range(size):
            self._idle.put(None)

    def granting(self, grant: Grant) -> "Pool":
        """Another pool, of one worker. This one's stay closed."""
        return Pool(self.level, with_grant(self._view, grant), 1, landlock_abi=self._landlock_abi)

    def _start(self) -> Worker:
        config = self._config | {"core": next(self._cores)}
        if self.level == "container":
            from codetrial.sandbox.container import ContainerWorker

            return ContainerWorker(config | {"environment": ENVIRONMENT})
        return LocalWorker(config)

    def warm(self, count: int) -> None:
        """Starts workers without waiting for them."""
        slots = [self._idle.get() for _ in range(min(count, self.size))]
        for worker in reversed(slots):
            # The first job starts it again, and reports why that fails.
            with contextlib.suppress(OSError, SandboxError):
                worker = worker or self._start()
            self._idle.put(worker)

    def start(self, program: Program) -> LocalService:
        if self.level == "container":
            raise SandboxError("the level container runs no long-lived programs")
        try:
            return LocalService(LocalWorker(self._config | {"core": None}), program)
        except OSError as error:
            raise SandboxError(f"cannot start a worker: {error}") from error

    def run(self, job: Job) -> dict[str, Execution]:
        roles = {"candidate": job.candidate, "examiner": job.examiner}
        programs = {role: describe(program) for role, program in roles.items() if program}
        worker = self._idle.get()
        try:
            with self._lock:
                if self._closed:
                    raise SandboxError("the sandbox is closed")
                worker = worker or self._start()
                self._busy.add(worker)
            return worker.run(programs)
        except BaseException as error:
            if worker:
                with self._lock:
                    self._busy.discard(worker)
                worker.close()
                worker = None
            if isinstance(error, OSError):
                raise SandboxError(f"cannot start a worker: {error}") from error
            raise
        finally:
            with self._lock:
                self._busy.discard(worker)
            self._idle.put(worker)

    def close(self) -> None:
        """Jobs that are still running end with SandboxError."""
        with self._lock:
            if self._closed:
                return
            self._closed = True
            for busy in self._busy:
                busy.stop()
        workers = [worker for _ in range(self.size) if (worker := self._idle.get())]
        for _ in range(self.size):
            self._idle.put(None)
        for worker in workers:
            worker.stop()
        for worker in workers:
            worker.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def temporary_folder() -> str:
    chosen = os.environ.get("TMPDIR", "")
    return os.path.realpath(chosen if os.access(chosen, os.W_OK) else "/tmp")
