"""What a grader is, and what it has to work with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol, TypeVar

import msgspec

from codetrial.core.attempts import Answer, Grade
from codetrial.core.limits import Limits
from codetrial.core.plans import Grading
from codetrial.core.plugins import Makers
from codetrial.core.records import Record
from codetrial.core.tasks import Task
from codetrial.sandbox.jobs import Sandbox

T = TypeVar("T")
R = TypeVar("R")


class Submission(Record):
    task: Task
    answer: Answer
    verdict: Grade
    """What `tests` said."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Workshop:
    sandbox: Sandbox
    workers: int
    grading: Grading = field(default_factory=Grading)
    spare_workers: Callable[[], int] = int
    """How many have nothing to do just now."""

    def limits(self, task: Task) -> Limits:
        chosen = {
            "cpu_seconds": self.grading.cpu_seconds,
            "memory_bytes": self.grading.memory_bytes,
        }
        return msgspec.structs.replace(task.limits, **{k: v for k, v in chosen.items() if v})

    def within(self, task: Task) -> "Workshop":
        return replace(self, sandbox=self.sandbox.within(task.environment))

    def map(self, function: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """As many at once as the sandbox has workers."""
        from concurrent.futures import ThreadPoolExecutor

        threads = ThreadPoolExecutor(self.workers)
        try:
            return list(threads.map(function, items))
        finally:
            threads.shutdown(wait=False, cancel_futures=True)


class Grader(Protocol):
    """A dimension besides the tests. It sees answers in batches, and only those that have code."""

    def grade(self, submissions: Sequence[Submission], workshop: Workshop) -> Sequence[Grade]: ...


GRADERS = Makers[Grader](
    "codetrial.graders",
    "grader",
    {
        "robustness": "codetrial.graders.robustness.grader:Robustness",
        "security": "codetrial.graders.static:Security",
        "efficiency": "codetrial.graders.efficiency.grader:Efficiency",
        "quality": "codetrial.graders.static:Quality",
    },
    besides=("tests",),
)

ONLY_PYTHON = ("robustness", "security", "efficiency", "quality")
"""These pass over answers in other languages, and the results say so."""
