"""Figures and conditions, in words."""

from collections.abc import Mapping

from codetrial.core.results import Estimate, Result, Summary
from codetrial.core.text import printable
from codetrial.store.store import Store


def percent(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    return f"{estimate.value:.1%} ({100 * estimate.low:.1f} to {100 * estimate.high:.1f})"


def number(estimate: Estimate) -> str:
    return f"{estimate.value:.3g} ({estimate.low:.3g} to {estimate.high:.3g})"


def difference(estimate: Estimate | None) -> str:
    if estimate is None:
        return "-"
    text = f"{100 * estimate.value:+.1f} ({100 * estimate.low:+.1f} to {100 * estimate.high:+.1f})"
    return f"{text}, no clear difference" if estimate.low <= 0 <= estimate.high else text


def dollars(amount: float | None) -> str:
    if amount is None:
        return "unknown"
    return f"${amount:.2f}" if amount >= 1 else f"${amount:.6f}".rstrip("0").ljust(5, "0")


def count(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def kinds(failures: Mapping[str, int]) -> str:
    return ", ".join(f"{amount} {kind}" for kind, amount in failures.items()) or "none"


def condition(result: Result) -> str:
    """Only what departs from the defaults, after the model."""
    parts = [result.model, *({result.strategy} - {"direct"}), *({result.turns} - {"multi-turn"})]
    parts += [f"{name}={str(value)[:30]}" for name, value in result.settings.items()]
    return ", ".join(parts)


def why_incomplete(summary: Summary, store: Store) -> str:
    lines = [summary.stopped] if summary.stopped else []
    if errors := sum(result.errors for result in summary.results):
        grades = (
            g for _, o in store.outcomes(store.find_run(summary.run)) for g in o.grades.values()
        )
        cause = next(grade.detail for grade in grades if grade.status == "error")
        lines.append(
            f"{count(errors, 'attempt')} ended in an error, and did not count. The first: {cause}"
        )
    return printable("\n".join([*lines, f"To finish: codetrial run --resume {summary.run}"]))
