"""`compare`: every figure that two runs share, paired by task."""

import difflib
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Literal

from codetrial.core.errors import InputError
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.core.results import Estimate
from codetrial.engine.decisions import differences
from codetrial.engine.decisions.differences import Diff, Difference
from codetrial.engine.decisions.pairing import Pairing, varying
from codetrial.engine.decisions.sheets import COST, LATENCY, TOKENS, Side, TaskSheet
from codetrial.engine.metrics import usable_ks
from codetrial.engine.tallies import is_ratio, total_cost
from codetrial.stats import paired
from codetrial.store.store import Store

METRIC = "pass@1"
_SAME = 1e-12
_Values = dict[str, tuple[float, float]]
"""For each task, the baseline's value and the candidate's."""


class Change(Record, omit_defaults=False):
    baseline: float
    candidate: float
    difference: Estimate
    p_value: float
    tasks: int
    is_rate: bool


class Compared(Record, omit_defaults=False):
    """One side. Its figures are for the common tasks."""

    name: str
    run: str
    condition: int
    model: str
    label: str
    attempts: int
    errors: int
    cost_usd: float | None
    cost_per_solved_usd: float | None


class Comparison(Record, omit_defaults=False):
    baseline: Compared
    candidate: Compared
    suites: tuple[str, ...]
    metric: str
    tasks: int
    difference: Estimate
    p_value: float
    verdict: Literal["better", "worse", "no clear difference"]
    detectable: float | None
    fixed: tuple[str, ...]
    regressed: tuple[str, ...]
    """The tasks whose value rose, and those whose value fell: the largest change first."""
    moves: _Values
    metrics: dict[str, Change]
    differences: tuple[Difference, ...]
    changed_tasks: tuple[str, ...]
    diffs: tuple[Diff, ...]
    notes: tuple[str, ...]


def compare(
    pairing: Pairing, among: int, metric: str = METRIC, diffs_from: Store | None = None
) -> Comparison:
    """Corrected for being one of `among` comparisons."""
    old, new, sheets = pairing
    common = [
        (before.tasks[name], task)
        for before, after in sheets
        for name, task in after.tasks.items()
        if name in before.tasks
    ]
    values = _values(pairing, common, metric)
    measures = set().union(*(sheet.measures for pair in sheets for sheet in pair))
    changes = {n: _change(n, each, n not in measures, among) for n, each in values.items()}
    main = _deciding(metric, changes, pairing)
    steps = {task: after - before for task, (before, after) in values[metric].items()}
    moved = sorted((t for t in steps if abs(steps[t]) > _SAME), key=lambda t: -abs(steps[t]))
    changed = tuple(dict.fromkeys(task.id for _, task in differences.changed_tasks(sheets)))
    return Comparison(
        baseline=_compared(old, [pair[0] for pair in common], sum(p[0].errors for p in sheets)),
        candidate=_compared(new, [pair[1] for pair in common], sum(p[1].errors for p in sheets)),
        suites=tuple(after.suite.name for _, after in sheets),
        metric=metric,
        tasks=main.tasks,
        difference=main.difference,
        p_value=main.p_value,
        verdict=verdict_of(main.difference),
        detectable=paired.detectable(list(steps.values()), among),
        fixed=tuple(task for task in moved if steps[task] > 0),
        regressed=tuple(task for task in moved if steps[task] < 0),
        moves={task: values[metric][task] for task in moved},
        metrics=changes,
        differences=tuple(differences.differences(old, new, sheets)),
        changed_tasks=changed,
        diffs=tuple(differences.diffs(old, new, sheets, diffs_from)) if diffs_from else (),
        notes=(*_notes(pairing, len(common), len(changed)), *_on_totals(common, changes)),
    )


def verdict_of(difference: Estimate) -> Literal["better", "worse", "no clear difference"]:
    if difference.low > 0:
        return "better"
    return "worse" if difference.high < 0 else "no clear difference"


def ks_in(metric: str) -> list[int]:
    digits = metric.replace("^", "@").rpartition("@")[2]
    return [int(digits)] if digits.isdecimal() and len(digits) < 9 and int(digits) else []


def label_of(run: Run, condition: int) -> str:
    """The model, and what tells this condition from its run's others."""
    values = differences.axes(run.plan.conditions[condition])
    named = (f"{name}={values[name]}" for name in varying(run.plan.conditions) if name != "model")
    return ", ".join([run.plan.conditions[condition].model, *named])


def _values(
    pairing: Pairing, common: Sequence[tuple[TaskSheet, TaskSheet]], metric: str
) -> dict[str, _Values]:
    """A task that is in two suites, as in HumanEval and HumanEval+, is still one task."""
    tallies = [task.tally for pair in common for task in pair]
    asked = [*pairing.baseline.run.plan.ks, *pairing.candidate.run.plan.ks, *ks_in(metric)]
    ks = sorted({*usable_ks((), tallies)[0], *usable_ks(asked, tallies)[0]})
    found: dict[str, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for old, new in common:
        before, after = old.figures(ks), new.figures(ks)
        for name in (name for name in after if name in before):
            found[name][new.entry.id].append((before[name], after[name]))
    values = {}
    for name in sorted(found, key=lambda name: name in (COST, TOKENS, LATENCY)):
        join = math.fsum if name in (COST, TOKENS) else fmean
        values[name] = {
            task: (join([p[0] for p in pairs]), join([p[1] for p in pairs]))
            for task, pairs in found[name].items()
        }
    return values


def _change(name: str, values: _Values, is_rate: bool, among: int) -> Change:
    ratio = not is_rate and is_ratio("measure", name)
    scale = len(values) if name in (COST, TOKENS) else 1
    old, new = (
        [math.log(pair[side]) if ratio else pair[side] * scale for pair in values.values()]
        for side in (0, 1)
    )
    steps = [0.0 if math.isclose(a, b) else b - a for a, b in zip(old, new, strict=True)]
    found = (paired.of_rates if is_rate else paired.of_means)(steps, among)
    before, after, difference = fmean(old), fmean(new), found.difference
    if ratio:
        before, after = math.exp(before), math.exp(after)
        value, low, high = (
            before * math.expm1(min(each, 700))
            for each in (difference.value, difference.low, difference.high)
        )
        difference = Estimate(value=value, low=low, high=high)
    return Change(
        baseline=before,
        candidate=after,
        difference=difference,
        p_value=found.p_value,
        tasks=len(values),
        is_rate=is_rate,
    )


def _deciding(metric: str, changes: dict[str, Change], pairing: Pairing) -> Change:
    rates = [name for name, change in changes.items() if change.is_rate]
    if metric in rates:
        return changes[metric]
    near = difflib.get_close_matches(metric, rates, 6, 0)
    ks = [k for k in ks_in(metric) if f"pass@{k}" not in rates]
    cause = f": a task has fewer than {ks[0]} graded samples" if ks else ""
    raise InputError(
        f"{pairing.baseline.name} and {pairing.candidate.name} share no rate {metric!r}{cause}. "
        f"Give --metric one such as {', '.join(near)}."
    )


def _compared(side: Side, tasks: Sequence[TaskSheet], errors: int) -> Compared:
    cost = total_cost([task.others.get(COST) for task in tasks if task.asked])
    passes = sum(task.passes for task in tasks)
    return Compared(
        name=side.name,
        run=side.run.id,
        condition=side.number,
        model=side.condition.model,
        label=label_of(side.run, side.number),
        attempts=sum(task.samples for task in tasks),
        errors=errors,
        cost_usd=cost,
        cost_per_solved_usd=cost / passes if cost is not None and passes else None,
    )


def _on_totals(
    common: Sequence[tuple[TaskSheet, TaskSheet]], changes: dict[str, Change]
) -> Iterator[str]:
    old, new = (sum(pair[side].samples for pair in common) for side in (0, 1))
    if old != new and changes.keys() & {COST, TOKENS}:
        yield f"Cost and tokens are totals: of {old} attempts in the baseline, against {new}."


def _notes(pairing: Pairing, common: int, changed: int) -> Iterator[str]:
    sides = {
        "baseline": [pair[0] for pair in pairing.sheets],
        "candidate": [pair[1] for pair in pairing.sheets],
    }
    planned = [sum(len(sheet.planned) for sheet in sheets) for sheets in sides.values()]
    if max(planned) > common:
        yield (
            f"Only the common tasks are compared: {common} graded in both, of the baseline's "
            f"{planned[0]} and the candidate's {planned[1]}."
        )
    for name, sheets in sides.items():
        if errors := sum(sheet.errors for sheet in sheets):
            yield f"{errors} of the {name}'s attempts ended in an error, and are left out."
    if changed:
        yield f"{changed} of the tasks changed between the runs. --diff shows how."
