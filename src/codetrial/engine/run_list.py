"""The list of runs, with each one's totals."""

from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.engine import kept_results
from codetrial.store.store import Store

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
