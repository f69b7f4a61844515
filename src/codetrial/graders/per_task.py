"""For a grader that works something out once for a task, and then holds each answer to it."""

import itertools
from collections.abc import Callable, Sequence
from typing import TypeVar

from codetrial.core.attempts import Grade
from codetrial.core.errors import SandboxError
from codetrial.core.tasks import Task
from codetrial.graders.base import Submission, Workshop

T = TypeVar("T")


def grade_per_task(
    submissions: Sequence[Submission],
    workshop: Workshop,
    prepare: Callable[[Task, Workshop], T | None],
    grade: Callable[[Submission, T | None, Workshop], Grade],
    *,
    statuses: tuple[str, ...],
    otherwise: Grade,
    tasks_at_once: int,
) -> list[Grade]:
    """Only an answer whose verdict is one of `statuses` is run. The rest get `otherwise`."""

    def prepared(group: list[Submission]) -> T | SandboxError | None:
        try:
            wanted = any(each.verdict.status in statuses for each in group)
            return prepare(group[0].task, workshop) if wanted else None
        except SandboxError as error:
            return error

    def graded(submission: Submission, basis: T | SandboxError | None) -> Grade:
        if submission.verdict.status not in statuses:
            return otherwise
        if isinstance(basis, SandboxError):
            return Grade(status="error", detail=str(basis))
        try:
            return grade(submission, basis, workshop)
        except SandboxError as error:
            return Grade(status="error", detail=str(error))

    groups = [list(group) for _, group in itertools.groupby(submissions, lambda s: s.task)]
    grades: list[Grade] = []
    for start in range(0, len(groups), tasks_at_once):
        some = groups[start : start + tasks_at_once]
        bases = workshop.map(prepared, some)
        pairs = [(s, basis) for group, basis in zip(some, bases, strict=True) for s in group]
        grades += workshop.map(lambda pair: graded(*pair), pairs)
    return grades
