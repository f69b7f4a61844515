"""What `show` and `audit` look up in the store."""

import collections
import contextlib
import functools
from typing import Any

import msgspec

from codetrial.core.attempts import Answer
from codetrial.core.chat import Reply, Request
from codetrial.core.errors import CodetrialError, InputError
from codetrial.core.plans import Run
from codetrial.core.records import Record, Tree
from codetrial.core.sources import PATCH_FILE, PLAIN_FILE, Files
from codetrial.core.tasks import Suite, Task
from codetrial.engine import chain_figures, kept_results
from codetrial.engine.rows import attempt_row
from codetrial.store.journal import Entry
from codetrial.store.store import Store
from codetrial.suites.registry import TaskFinder

_KEPT = "totals"


class Listed(Record):
    run: str
    created: str
    kind: str
    suites: tuple[str, ...]
    models: tuple[str, ...]
    attempts: int
    graded: int
    passed: int


class Event(Record):
    number: int
    time: str
    kind: str
    subject: str
    hash: str
    record: object


def events(store: Store, run: str | None, last: int | None) -> tuple[list[Event], int]:
    """The history's `last` entries, and how many come before them. It may be damaged."""
    kept: collections.deque[Entry] = collections.deque(maxlen=last)
    total = 0
    with contextlib.suppress(CodetrialError):
        for entry in store.journal.entries(under=run):
            kept.append(entry)
            total += 1
    return [_event(entry) for entry in kept], total - len(kept)


def _event(entry: Entry) -> Event:
    try:
        record = msgspec.json.decode(entry.body)
    except (ValueError, TypeError, RecursionError, msgspec.DecodeError):
        record = None
    texts = {name: str(getattr(entry, name)) for name in ("time", "kind", "subject", "hash")}
    return Event(number=entry.number, record=record, **texts)


def list_runs(store: Store) -> list[Listed]:
    """Newest first."""
    return [listed_run(run, store) for run in reversed(store.runs())]


def listed_run(run: Run, store: Store) -> Listed:
    graded, passed = kept_results.recall(_KEPT, run, store, tuple[int, int]) or _totals(run, store)
    return Listed(
        run=run.id,
        created=run.created,
        kind=run.plan.kind,
        suites=tuple(suite.name for suite in run.plan.suites),
        models=tuple(dict.fromkeys(each.model for each in run.plan.conditions)),
        attempts=run.plan.attempts,
        graded=graded,
        passed=passed,
    )


def keep_totals(run: Run, store: Store) -> None:
    kept_results.keep(_KEPT, run, store, _totals(run, store))


def _totals(run: Run, store: Store) -> tuple[int, int]:
    """How many attempts have a verdict, and how many pass."""
    statuses = store.outcomes.count_statuses(run.id)
    return statuses.total() - statuses["error"], statuses["pass"]


def attempts_of(run: Run, name: str, store: Store) -> list[dict[str, Any]]:
    """Rows as `--out` writes them, with all that was said and the code that was graded."""
    wanted = set()
    for number, entry in enumerate(run.plan.suites):
        outline = Suite(name=entry.name, tasks=tuple(Task(id=t.id, steps=()) for t in entry.tasks))
        if task := TaskFinder(outline).find(name):
            wanted |= {(number, at) for at, each in enumerate(entry.tasks) if each.id == task.id}
    if not wanted:
        some = ", ".join(task.id for task in run.plan.suites[0].tasks[:3])
        raise InputError(f"run {run.id} has no task {name!r}. Its tasks are like {some}.")
    rows = []
    load_task = functools.cache(lambda name: store.get(name, Task))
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
        rows.append(attempt_row(run, outcome, store) | shown)
    return rows


def _diff(task: Task, answer: Answer) -> str:
    """What an agent changed. The answer to a repository task is that already."""
    from codetrial.repositories.diffs import write_patch

    def files(tree: Tree) -> Files:
        return {name: (text.encode(), PLAIN_FILE) for name, text in tree.items()}

    if task.brief.source:
        return answer.tree.get(PATCH_FILE, "")
    return write_patch(files(task.unchanged), dict(files(answer.tree)))
