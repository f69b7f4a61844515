"""What the gates ruled, for a terminal."""

from collections.abc import Sequence

from codetrial.engine.decisions.gates import Ruling
from codetrial.reports.terminal import Terminal


def print_rulings(rulings: Sequence[Ruling]) -> None:
    if not rulings:
        return
    table = [
        (each.state, _gate(each), _measured(each), each.subject)
        for each in sorted(rulings, key=lambda each: each.state != "failed")
    ]
    print()
    Terminal().table(("gate", "limit", "found", "in"), table)


def why_failed(ruling: Ruling) -> str:
    return f"Gate failed: {_gate(ruling)}, in {ruling.subject}: {_measured(ruling)}"


def _gate(ruling: Ruling) -> str:
    return f"{ruling.metric} {ruling.rule.replace('_', '-')} {ruling.limit:g}"


def _measured(ruling: Ruling) -> str:
    return ruling.reason if ruling.value is None else f"{ruling.value:.4g} {ruling.reason}".strip()
