"""`show RUN TASK`: one task's attempts, in full."""

from typing import Any, NamedTuple

from codetrial.core.attempts import Answer
from codetrial.core.chat import Reply, Request
from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.core.records import Tree
from codetrial.core.sources import PATCH_FILE, PLAIN_FILE, Files
from codetrial.core.tasks import Suite, Task
from codetrial.engine import chain_figures
from codetrial.engine.rows import original_row, our_fields
from codetrial.engine.task_loading import task_loader
from codetrial.store.store import Store
from codetrial.suites.choosing import TaskFinder


class Shown(NamedTuple):
    """In two parts, since a scored sample may have a field of any name."""

    given: dict[str, Any]
    ours: dict[str, Any]
    """What `--out` adds to that, with all that was said and the code that was graded."""


def attempts_of(run: Run, name: str, store: Store) -> list[Shown]:
    wanted = set()
    for number, entry in enumerate(run.plan.suites):
        outline = Suite(name=entry.name, tasks=tuple(Task(id=t.id, steps=()) for t in entry.tasks))
        if task := TaskFinder(outline).find(name):
            wanted |= {(number, at) for at, each in enumerate(entry.tasks) if each.id == task.id}
    if not wanted:
        some = ", ".join(task.id for task in run.plan.suites[0].tasks[:3])
        raise InputError(f"run {run.id} has no task {name!r}. Its tasks are like {some}.")
    rows = []
    load_task = task_loader(store)
    found = (
        outcome
        for suite, place in sorted(wanted)
        for _, outcome in store.outcomes(run, place)
        if outcome.attempt.suite == suite
    )
    for outcome in found:
        attempt = outcome.attempt
        stored = load_task(run.plan.suites[attempt.suite].tasks[attempt.task].hash)
        exchanges = [
            {"request": store.get(each.request, Request), "reply": store.get(each.reply, Reply)}
            for each in attempt.exchanges
        ]
        answer = store.get(attempt.answer, Answer)
        shown = {"prompt": stored.merged.prompt, "exchanges": exchanges, "files": answer.tree}
        if run.plan.conditions[attempt.condition].agent:
            shown |= {
                "diff": _diff(stored, answer),
                "ending": "" if answer.status else answer.detail,
            }
        if functions := chain_figures.outline(stored, outcome.verdict):
            shown["functions"] = functions
        rows.append(Shown(original_row(outcome, store), our_fields(run, outcome) | shown))
    return rows


def _diff(task: Task, answer: Answer) -> str:
    """What an agent changed. The answer to a repository task is that already."""
    from codetrial.repositories.diffs import write_patch

    def files(tree: Tree) -> Files:
        return {name: (text.encode(), PLAIN_FILE) for name, text in tree.items()}

    if task.brief.source:
        return answer.tree.get(PATCH_FILE, "")
    return write_patch(files(task.unchanged), dict(files(answer.tree)))
