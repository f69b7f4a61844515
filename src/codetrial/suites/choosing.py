"""Finds a suite's tasks by any spelling of their ids."""

import re
from collections.abc import Iterable, Sequence

from codetrial.core.errors import InputError
from codetrial.core.tasks import Suite, Task
from codetrial.languages.names import LANGUAGES


class TaskFinder:
    """`HumanEval/0`, `HumanEval_0` and `0` all name one task."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        tasks = (*suite.tasks, *suite.others, *suite.variants)
        self._exact = {task.id: task for task in tasks}
        self._loose: dict[str, Task | None] = {}
        for task in tasks:
            for spelling in self._spellings(task.id):
                self._loose[spelling] = None if spelling in self._loose else task

    def find(self, name: str) -> Task | None:
        return self._exact.get(name) or self._loose.get(_plain(name))

    def require(self, name: str, where: str = "") -> Task:
        if task := self.find(name):
            return task
        if name in self._suite.unusable:
            why = self._suite.left_out.get(name) or " ".join(self._suite.notes)
            raise InputError(f"{where}task {name!r} cannot run here. {why[:1].upper()}{why[1:]}")
        meant = [task for task in self._exact.values() if _plain(name) in self._spellings(task.id)]
        if len({task.brief.language for task in meant}) > 1:
            raise InputError(
                f"{where}{self._suite.name} has a task {name[:80]!r} in several languages. "
                f"Add --language, or write the id as {meant[0].id}."
            )
        some = ", ".join(list(self._exact)[:2])
        raise InputError(
            f"{where}task {name[:80]!r} is not in suite {self._suite.name!r}, whose ids are like "
            f"{some}. Correct the id, or choose the suite and version (--variant or --data) "
            "that it is from."
        )

    def _spellings(self, task_id: str) -> Iterable[str]:
        number = task_id.rpartition("/")[2]
        named = [f"{self._suite.name.rstrip('+')}/{number}"] if task_id.isdigit() else []
        short = number.isdigit() or task_id.partition("/")[0] in LANGUAGES
        return {_plain(text) for text in (task_id, *([number] if short else []), *named)}


def _plain(name: str) -> str:
    return re.sub(r"[/_]", "/", name.lower())


def select_tasks(
    suites: Sequence[Suite], names: Sequence[str], limit: int | None
) -> list[list[Task]]:
    """For each suite. A name must be in at least one of them."""
    if not names:
        return [_with_variants(suite, suite.tasks[:limit]) for suite in suites]
    finders = [TaskFinder(suite) for suite in suites]
    for name in names:
        if not any(finder.find(name) for finder in finders):
            finders[0].require(name)
    found = [{task.id: task for name in names if (task := finder.find(name))} for finder in finders]
    chosen = [list(tasks.values())[:limit] for tasks in found]
    return list(map(_with_variants, suites, chosen))


def _with_variants(suite: Suite, tasks: Sequence[Task]) -> list[Task]:
    names = {task.id for task in tasks}
    return [*tasks, *(v for v in suite.variants if v.origin in names and v.id not in names)]
