"""The actor: one warm sandbox worker on a node. It never opens a store."""

import os
import time
from collections import OrderedDict

from msgspec.msgpack import decode, encode

from codetrial.core.attempts import Answer
from codetrial.core.errors import CodetrialError
from codetrial.core.plans import Grading
from codetrial.core.records import Record
from codetrial.core.tasks import Task
from codetrial.engine import own_code
from codetrial.engine.crews import LocalCrew
from codetrial.engine.languages import Needs
from codetrial.graders.proof import open_sandbox
from codetrial.sandbox.jobs import Job

_TASKS_KEPT = 256
_BATCH_SECONDS = 0.1


class Proof(Record):
    level: str = ""
    toolchain: str = ""
    fault: str = ""


class Node:
    def __init__(self, level: str | None, place: int, places: int) -> None:
        self._level = level
        self._crew: LocalCrew | None = None
        self._tasks: OrderedDict[str, Task] = OrderedDict()
        # As the local pool does: a job's processes wake each other faster on one core.
        if hasattr(os, "sched_getaffinity") and len(cores := os.sched_getaffinity(0)) == places:
            os.sched_setaffinity(0, {sorted(cores)[place]})

    def prove(self, code: str, needs: Needs) -> bytes:
        if code != own_code.of_grading():
            return encode(Proof(fault="its codetrial differs from the driver's"))
        try:
            crew = self._opened()
            return encode(Proof(level=crew.sandbox.level, toolchain=crew.prove(needs)))
        except CodetrialError as error:
            return encode(Proof(fault=str(error)))

    def grade(self, tasks: bytes, works: list[tuple[str, bytes]]) -> bytes:
        """The grades of as many as are quick, and up to the first whose task is not here.

        A task is sent once, because it may run to megabytes.
        """
        for name, task in decode(tasks, type=dict[str, Task]).items():
            self._tasks[name] = task
            self._tasks.move_to_end(name)
        grades, began = [], time.monotonic()
        for name, work in works:
            if name not in self._tasks:
                break
            self._tasks.move_to_end(name)
            answer, grading = decode(work, type=tuple[Answer, Grading])
            grades.append(self._opened().grade(name, self._tasks[name], answer, grading))
            if time.monotonic() - began > _BATCH_SECONDS:
                break
        while len(self._tasks) > _TASKS_KEPT:
            self._tasks.popitem(last=False)
        return encode(grades)

    def run(self, job: bytes) -> bytes:
        return encode(self._opened().sandbox.run(decode(job, type=Job)))

    def _opened(self) -> LocalCrew:
        self._crew = self._crew or LocalCrew(open_sandbox(self._level, 1), 1)
        return self._crew
