"""A comparison in words, for the terminal, Markdown and pages alike."""

from collections.abc import Iterable

from codetrial.core.results import Estimate
from codetrial.engine.decisions.comparing import Change, Compared, Comparison, verdict_of
from codetrial.engine.decisions.differences import Difference
from codetrial.reports import wording

_VALUE_WIDTH = 60


def power(found: Comparison) -> str:
    if found.detectable is None:
        return "That is too few tasks to detect any difference."
    size = f"{100 * found.detectable:.1f}"
    return f"This many tasks can detect a difference of about {size} points, 4 times in 5."


def rows(found: Comparison) -> list[tuple[str, ...]]:
    """For each metric: its name, the two values, the difference, the p-value and remarks."""
    table = [_row(name, change, found.tasks) for name, change in found.metrics.items()]
    sides = (found.baseline, found.candidate)
    if any(side.cost_per_solved_usd is not None for side in sides):
        table.append(("cost_per_solved_usd", *map(_per_solved, sides), "", "", ""))
    return table


def _per_solved(side: Compared) -> str:
    if side.cost_per_solved_usd is None and side.cost_usd is not None:
        return "none solved"
    return wording.dollars(side.cost_per_solved_usd)


def _row(name: str, change: Change, tasks: int) -> tuple[str, ...]:
    found, values = change.difference, (change.baseline, change.candidate)
    if change.is_rate:
        sides, difference = [f"{value:.1%}" for value in values], points(found)
    else:
        sides = [_amount(name, value) for value in values]
        value, low, high = (
            "+" * (each > 0) + _amount(name, each) for each in (found.value, found.low, found.high)
        )
        difference = f"{value} ({low} to {high})"
    remarks = [{"better": "higher", "worse": "lower"}.get(verdict_of(found), "")]
    remarks.append(f"on {wording.count(change.tasks, 'task')}" * (change.tasks != tasks))
    chance = p_value(change.p_value).removeprefix("p ").removeprefix("= ")
    return (name, *sides, difference, chance, ", ".join(filter(None, remarks)))


def _amount(name: str, value: float) -> str:
    if name.endswith("_usd"):
        return "-" * (value < 0) + wording.dollars(abs(value))
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def points(found: Estimate) -> str:
    return wording.difference(found).partition(",")[0]


def p_value(value: float) -> str:
    # Enough digits that one just under 0.05 does not read as 0.05.
    return "p < 0.001" if value < 0.001 else f"p = {value:.{4 if 0.049 < value < 0.051 else 3}f}"


def differences(found: Iterable[Difference], between: str) -> str:
    def short(value: object) -> str:
        return "not set" if value is None else wording.shortened(str(value), _VALUE_WIDTH)

    return between.join(
        f"{each.name.replace('_', ' ')} {short(each.baseline)} -> {short(each.candidate)}"
        for each in found
    )
