"""What `show` looks up in the store."""

from typing import Any

from codetrial.core.attempts import Answer
from codetrial.core.chat import Reply, Request
from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.core.tasks import Suite, Task
from codetrial.engine.rows import attempt_row
from codetrial.store.store import Store
from codetrial.suites.registry import TaskFinder


class Listed(Record):
    run: str
    created: str
    kind: str
    suites: tuple[str, ...]
    models: tuple[str, ...]
    attempts: int
    graded: int
    passed: int


def list_runs(store: Store) -> list[Listed]:
    """Newest first."""
    listed = []
    for run in reversed(store.runs()):
        statuses = store.count_statuses(run.id)
        listed.append(
            Listed(
                run=run.id,
                created=run.created,
                kind=run.plan.kind,
                suites=tuple(suite.name for suite in run.plan.suites),
                models=tuple(dict.fromkeys(each.model for each in run.plan.conditions)),
                attempts=run.plan.attempts,
                graded=statuses.total() - statuses["error"],
                passed=statuses["pass"],
            )
        )
    return listed


def attempts_of(run: Run, name: str, store: Store) -> list[dict[str, Any]]:
    """Rows as `--out` writes them, with all that was said and the code that was graded."""
    wanted = set()
    for number, entry in enumerate(run.plan.suites):
        outline = Suite(name=entry.name, tasks=tuple(Task(id=t.id, steps=()) for t in entry.tasks))
        if task := TaskFinder(outline).find(name):
            wanted.add((number, task.id))
    if not wanted:
        some = ", ".join(task.id for task in run.plan.suites[0].tasks[:3])
        raise InputError(f"run {run.id} has no task {name!r}. Its tasks are like {some}.")
    rows = []
    for _, outcome in store.outcomes(run):
        attempt = outcome.attempt
        if (attempt.suite, outcome.task_id) not in wanted:
            continue
        stored = store.get(run.plan.suites[attempt.suite].tasks[attempt.task].hash, Task)
        exchanges = [
            {"request": store.get(each.request, Request), "reply": store.get(each.reply, Reply)}
            for each in attempt.exchanges
        ]
        files = store.get(attempt.answer, Answer).tree
        shown = {"prompt": stored.merged.prompt, "exchanges": exchanges, "files": files}
        rows.append(attempt_row(run, outcome, store) | shown)
    return rows
