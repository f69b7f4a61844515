"""`--out`: one JSON line for each attempt."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from codetrial.core.attempts import Outcome
from codetrial.core.plans import Run
from codetrial.engine.outputs import write_lines
from codetrial.store.store import Store


def attempt_rows(run: Run, store: Store) -> Iterator[dict[str, Any]]:
    return (
        attempt_row(run, outcome, store) for _, outcome in store.outcomes(run) if outcome.verdict
    )


def original_row(outcome: Outcome, store: Store) -> dict[str, Any]:
    name = outcome.attempt.row
    row: dict[str, Any] = json.loads(store.get_bytes(name)) if name else {}
    return {"task_id": outcome.task_id} | row


def attempt_row(run: Run, outcome: Outcome, store: Store) -> dict[str, Any]:
    return original_row(outcome, store) | our_fields(run, outcome)


def our_fields(run: Run, outcome: Outcome) -> dict[str, Any]:
    attempt, verdict = outcome.attempt, outcome.verdict
    row: dict[str, Any] = {
        "sample": attempt.sample,
        "passed": outcome.passed,
        "status": verdict.status if verdict else None,
        "detail": verdict.detail if verdict else "not graded yet",
        "scores": outcome.numbers(),
        "integrity": verdict.integrity if verdict else None,
    }
    if verdict and (patched := verdict.patched):
        row |= {
            "patch_applied": patched.applied,
            "unfixed_tests": list(patched.unfixed),
            "broken_tests": list(patched.broken),
            "tampering": list(patched.tampering),
        }
    others = {name: grade for name, grade in outcome.grades.items() if name != "tests"}
    if others:
        row["details"] = {name: grade.detail for name, grade in others.items() if grade.detail}
        row["findings"] = msgspec.to_builtins([f for g in others.values() for f in g.findings])
    if attempt.row is None:
        condition = run.plan.conditions[attempt.condition]
        row |= {
            "suite": run.plan.suites[attempt.suite].name,
            "model": condition.model,
            "strategy": condition.strategy,
            "turns": condition.turns,
            "condition": attempt.condition,
            "usage": msgspec.structs.asdict(attempt.usage) if attempt.usage else None,
            "latency_seconds": attempt.latency_seconds,
            "cost_usd": attempt.cost_usd,
        }
    return row


def write_rows(path: str, rows: Iterable[dict[str, Any]]) -> None:
    write_lines(path, (json.dumps(row) + "\n" for row in rows), "The results are in the store.")
