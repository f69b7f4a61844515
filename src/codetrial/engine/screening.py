"""Leaves out, before any model is paid, the tasks whose own reference cannot pass here."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import Answer, Grade
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.options import Options
from codetrial.core.plans import Plan
from codetrial.core.records import content_hash
from codetrial.core.tasks import Suite, Task
from codetrial.engine.backlog import Work
from codetrial.engine.crews import Crew, workshop_of
from codetrial.engine.intake import Intake
from codetrial.graders import tests
from codetrial.store.store import Store
from codetrial.suites.choosing import select_tasks

_MOST_LISTED = 10
_REASON_WIDTH = 200


class _Failure(NamedTuple):
    status: str
    detail: str

    def reason(self) -> str:
        text = " ".join(f"{self.status}: {self.detail}".split())
        return text if len(text) <= _REASON_WIDTH else f"{text[: _REASON_WIDTH - 3]}..."


@dataclass(frozen=True, kw_only=True)
class Screener:
    """For suites that set `screen`. It returns each with its `left_out` and notes filled in."""

    store: Store
    plan: Plan
    crew: Crew
    progress: Callable[[str, int, int], None]

    def choose(
        self, suites: Sequence[Suite], selected: Sequence[list[Task]], options: Options
    ) -> list[tuple[Suite, list[Task]]]:
        """Takes what `select_tasks` gave, and makes `--limit` count only tasks that can be used."""
        chosen = list(zip(suites, selected, strict=True))
        if not any(suite.screen and tasks for suite, tasks in chosen):
            return chosen
        wide = select_tasks(suites, options.tasks, None) if options.limit else selected
        if options.tasks:
            # What was left out on loading is none of the tasks that were named.
            chosen = [(replace(s, left_out={}) if s.screen else s, tasks) for s, tasks in chosen]
        return [
            self._screen(suite, offered, options.limit)
            if suite.screen and tasks
            else (suite, tasks)
            for (suite, tasks), offered in zip(chosen, wide, strict=True)
        ]

    def admit(self, suite: Suite, intake: Intake) -> tuple[Suite, Intake]:
        """Passes over the samples of tasks that are left out."""
        if not suite.screen or not intake:
            return suite, intake
        suite, tasks = self._screen(suite, intake.tasks, None)
        kept = intake.only(tasks)
        if passed_over := len(intake) - len(kept):
            note = f"Samples passed over, since their tasks are left out: {passed_over}."
            suite = replace(suite, notes=(*suite.notes, note))
        return suite, kept

    def _screen(
        self, suite: Suite, tasks: Sequence[Task], limit: int | None
    ) -> tuple[Suite, list[Task]]:
        names = {task.id for task in tasks}
        # A changed prompt has its origin's tests, and so shares its fate.
        waiting = [task for task in tasks if task.origin not in names]
        usable: set[str] = set()
        failed: dict[str, _Failure] = {}
        wanted, done = min(limit or len(waiting), len(waiting)), itertools.count(1)

        def examine(task: Task) -> _Failure | None:
            failure = self._failure_of(task)
            self.progress("checking references", next(done), wanted + len(failed))
            return failure

        while batch := waiting[: wanted - len(usable)]:
            del waiting[: len(batch)]
            failures = workshop_of(self.crew, self.plan.grading).map(examine, batch)
            for task, failure in zip(batch, failures, strict=True):
                if failure:
                    failed[task.id] = failure
                else:
                    usable.add(task.id)
        left_out = {name: failure.reason() for name, failure in failed.items()} | suite.left_out
        notes = _notes(left_out)
        if not usable:
            ours = all(failure.status == "error" for failure in failed.values())
            fault = SandboxError if ours else InputError
            raise fault("\n".join([f"no chosen task of {suite.name} can be used.", *notes]))
        kept = [task for task in tasks if task.id in usable or task.origin in usable]
        return replace(suite, left_out=left_out, notes=(*suite.notes, *notes)), kept

    def _failure_of(self, task: Task) -> _Failure | None:
        if not task.reference:
            return None
        grade = self._grade_reference(task)
        # A chain's last answer can pass where one of its earlier turns does not.
        parts = [(grade.status, grade.detail), *((c.status, c.detail) for c in grade.checks)]
        return next((part for part in map(_Failure._make, parts) if part.status != "pass"), None)

    def _grade_reference(self, task: Task) -> Grade:
        name, grading = content_hash(task), replace(self.plan.grading, extent="verdict")
        here = self.crew.circumstances(task, grading)
        key = here and content_hash(("reference", name, here))
        if key and self.plan.cache and (known := self.store.cached_grade(key)):
            return known
        answer = Answer(trees=tuple(step.reference for step in task.steps))
        grade = self.crew.grade(name, task, answer, grading)
        # A reference that hangs is remembered too, or every run would wait for it again.
        if key and (tests.is_repeatable(grade) or grade.status == "timeout"):
            self.store.add_grade((), "tests", grade, key)
        # It is an ordinary verdict too, which `--model reference` need not reach again.
        if here and tests.is_repeatable(grade):
            ordinary = Work(name, content_hash(answer)).key(here)
            self.store.add_grade((), "tests", grade, ordinary)
        return grade


def _notes(left_out: dict[str, str]) -> list[str]:
    if not left_out:
        return []
    count = "1 task is" if len(left_out) == 1 else f"{len(left_out)} tasks are"
    notes = [f"{count} left out, since no answer is known to pass here:"]
    notes += [f"  {name}: {why}" for name, why in itertools.islice(left_out.items(), _MOST_LISTED)]
    if (more := len(left_out) - _MOST_LISTED) > 0:
        notes.append(f"  and {more} more. With --json, `left_out` has them all.")
    return notes
