"""Runs a copy of the project in the sandbox, and reads what its runner tells."""

import ast
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeVar

from codetrial.core.findings import Finding, Severity
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.engine.checks.changes import Change
from codetrial.engine.checks.snapshot import Files
from codetrial.engine.observing import Progress
from codetrial.graders.base import Workshop
from codetrial.languages.python import programs
from codetrial.languages.python.parsing import parse
from codetrial.languages.python.telling import events_in, last_words
from codetrial.sandbox.jobs import Execution, Job

T = TypeVar("T")
R = TypeVar("R")
_MEMORY_BYTES = Limits().memory_bytes
_DISK_BYTES = 1024 * MEBIBYTE
_LIMITS = {"cpu": "CPU time", "wall": "time", "processes": "process"}


class Event(Record):
    """The project's code shares a process with the runner, so any of this may be made up."""

    event: str
    name: str = ""
    path: str = ""
    number: int = 0
    text: str = ""
    seconds: float = 0.0
    lines: tuple[int, ...] = ()
    missed: tuple[int, ...] = ()


class Told(NamedTuple):
    events: list[Event]
    execution: Execution

    def all(self, *kinds: str) -> list[Event]:
        return [event for event in self.events if event.event in kinds]

    @property
    def ending(self) -> str:
        """How the process ended, where that was before its runner had finished."""
        limit, status = self.execution.limit_hit, self.execution.exit_status or 0
        if limit:
            return f"the sandbox stopped it at the {_LIMITS.get(limit, limit)} limit"
        if status < 0:
            return f"the process was killed ({signal.strsignal(-status)})"
        return f"the process exited with status {status}"

    @property
    def last_words(self) -> str:
        return last_words(self.execution) or self.ending


@dataclass(frozen=True, slots=True, kw_only=True)
class Bench:
    workshop: Workshop
    files: Files
    import_folders: Sequence[str]
    texts: Mapping[str, str]
    """The checked files that can be run and are not tests."""
    changes: Mapping[str, Change]
    progress: Progress

    def run(
        self,
        runner: str,
        job: dict[str, object],
        seconds: float,
        changed: Files | None = None,
        memory_bytes: int = _MEMORY_BYTES,
    ) -> Told:
        limits = Limits(
            cpu_seconds=seconds,
            wall_seconds=seconds,
            memory_bytes=self.workshop.grading.memory_bytes or memory_bytes,
            disk_bytes=_DISK_BYTES,
        )
        copy = {"files": self.files | (changed or {}), "import_folders": [*self.import_folders]}
        program = programs.program(runner, job | copy, limits)
        return read(self.workshop.sandbox.run(Job(candidate=program))["candidate"])

    def each(self, stage: str, work: Callable[[T], R], items: Sequence[T]) -> list[R]:
        done = count(1)

        def counted(item: T) -> R:
            result = work(item)
            self.progress(stage, next(done), len(items))
            return result

        self.progress(stage, 0, len(items))
        return self.workshop.map(counted, items)


def read(execution: Execution) -> Told:
    return Told(list(events_in(execution, Event)), execution)


def finding(
    dimension: str, rule: str, severity: Severity, path: str, line: int, message: str
) -> Finding:
    return Finding(
        path=path,
        line=max(line, 1),
        rule=rule,
        dimension=dimension,
        severity=severity,
        message=" ".join(message.splitlines())[:1200],
    )


def functions_in(source: str) -> Iterator[tuple[str, ast.FunctionDef | ast.AsyncFunctionDef]]:
    """Those at the top level and in its classes, with their dotted names."""
    for node in parse(source) or ():
        prefix, body = (
            (f"{node.name}.", node.body) if isinstance(node, ast.ClassDef) else ("", [node])
        )
        for each in body:
            if isinstance(each, ast.FunctionDef | ast.AsyncFunctionDef):
                yield prefix + each.name, each


def lines_of(node: ast.stmt) -> range:
    return range(node.lineno, (node.end_lineno or node.lineno) + 1)
