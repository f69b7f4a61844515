"""Thresholds on any metric or cost, from `[gate]` in codetrial.toml."""

import difflib
import math
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from codetrial.core.errors import InputError
from codetrial.core.options import find_config
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.core.results import Estimate, Result, Summary
from codetrial.core.settings import parse_settings, read_table
from codetrial.engine.decisions.comparing import Comparison, label_of
from codetrial.engine.decisions.pairing import Pairing
from codetrial.engine.decisions.sheets import COST, LATENCY, TOKENS
from codetrial.engine.summary import summarise
from codetrial.store.store import Store

_RULES = ("min", "max", "max_drop", "max_rise")
_EXAMPLE = 'Write such as `"pass@1" = { min = 0.8 }`. See docs/comparing.md.'
_UNMATCHED = "no result is of its suite and model"
_OF_MODELS = (COST, TOKENS, LATENCY, "cost_per_solved_usd", "tokens_per_solved")
# So that 0.8 is met by 4 of 5, however the sum was rounded.
_SLACK = 1e-9


class _Limits(Record):
    min: float | None = None
    max: float | None = None
    max_drop: float | None = None
    max_rise: float | None = None
    sure: bool = False
    suite: str | None = None
    model: str | None = None


class Gate(Record):
    metric: str
    rule: str
    limit: float
    sure: bool
    """The whole interval must be within the limit, and not only the value."""
    suite: str | None
    model: str | None

    @property
    def on_change(self) -> bool:
        return self.rule in ("max_drop", "max_rise")

    def covers(self, suite: str, model: str) -> bool:
        return self.suite in (None, suite) and self.model in (None, model)


class Ruling(Record, omit_defaults=False):
    metric: str
    rule: str
    limit: float
    subject: str
    value: float | None = None
    state: Literal["passed", "failed", "skipped"]
    reason: str = ""


def load_gates() -> list[Gate]:
    path = find_config()
    return [
        gate
        for metric, entries in read_table(path, "gate", _EXAMPLE).items()
        for entry in (entries if isinstance(entries, list) and entries else [entries])
        for gate in _parse(metric, entry, f"{path}: [gate]: `{metric}`")
    ]


def _parse(metric: str, entry: object, where: str) -> Iterator[Gate]:
    if not isinstance(entry, dict):
        raise InputError(f"{where} must say which way its limit goes. {_EXAMPLE}")
    limits = parse_settings(entry, _Limits, f"{where}: ", _EXAMPLE)
    given = {rule: limit for rule in _RULES if (limit := getattr(limits, rule)) is not None}
    if not given:
        raise InputError(f"{where} sets no limit. {_EXAMPLE}")
    for rule, limit in given.items():
        if not math.isfinite(limit) or ("pass@" in metric.replace("^", "@") and abs(limit) > 1):
            raise InputError(f"{where}: {limit} is out of range. A rate of 80% is 0.8.")
        scope = {"suite": limits.suite, "model": limits.model}
        yield Gate(metric=metric, rule=rule, limit=limit, sure=limits.sure, **scope)


def on_summary(gates: Sequence[Gate], summary: Summary, run: Run) -> list[Ruling]:
    conditions = len(run.plan.conditions)
    named = [(label_of(run, n % conditions), each) for n, each in enumerate(summary.results)]
    return list(_on_results(gates, named))


def on_comparisons(
    gates: Sequence[Gate], found: Sequence[tuple[Pairing, Comparison]], store: Store
) -> list[Ruling]:
    """`min` and `max` hold for each candidate's whole result, as they do when it is run."""
    named = []
    if not all(gate.on_change for gate in gates):
        sides = dict.fromkeys(pairing.candidate for pairing, _ in found)
        runs = {side.run.id: side.run for side in sides}
        results = {name: summarise(run, store).results for name, run in runs.items()}
        for side in sides:
            own = results[side.run.id][side.number :: len(side.run.plan.conditions)]
            named += [(label_of(side.run, side.number), each) for each in own]
    return [*_on_results(gates, named), *_on_changes(gates, found)]


def _on_results(gates: Sequence[Gate], results: Sequence[tuple[str, Result]]) -> Iterator[Ruling]:
    for gate in (gate for gate in gates if not gate.on_change):
        covered = [(name, each) for name, each in results if gate.covers(each.suite, each.model)]
        for name, result in covered:
            figures, asked = _figures(result), bool(result.prompt_version)
            yield _rule(gate, f"{result.suite}: {name}", figures.get(gate.metric), figures, asked)
        if not covered:
            yield _unruled(gate, "", "skipped", _UNMATCHED)


def _on_changes(
    gates: Sequence[Gate], found: Sequence[tuple[Pairing, Comparison]]
) -> Iterator[Ruling]:
    for gate in (gate for gate in gates if gate.on_change):
        covered = [
            (pairing, each)
            for pairing, each in found
            if len(each.suites) == 1 and gate.covers(each.suites[0], each.candidate.model)
        ]
        for (old, new, _), each in covered:
            changes = _changes(each)
            subject = f"{each.suites[0]}: {each.candidate.label}"
            asked = old.condition.is_asked and new.condition.is_asked
            yield _rule(gate, subject, changes.get(gate.metric), changes, asked)
        if not covered:
            yield _unruled(gate, "", "skipped", _UNMATCHED)


def _changes(found: Comparison) -> dict[str, Estimate]:
    changes = {name: change.difference for name, change in found.metrics.items()}
    old, new = found.baseline.cost_per_solved_usd, found.candidate.cost_per_solved_usd
    if old is not None and new is not None:
        changes["cost_per_solved_usd"] = _exactly(new - old)
    return changes


def _exactly(value: float) -> Estimate:
    return Estimate(value=value, low=value, high=value)


def _figures(result: Result) -> dict[str, Estimate]:
    tokens = result.input_tokens + result.output_tokens
    amounts = {
        COST: result.cost_usd,
        TOKENS: tokens or None,
        "cost_per_solved_usd": result.cost_per_solved_usd,
        "tokens_per_solved": result.tokens_per_solved,
        "tasks": result.tasks,
    }
    return result.metrics | {n: _exactly(v) for n, v in amounts.items() if v is not None}


def _rule(
    gate: Gate, subject: str, found: Estimate | None, known: Collection[str], asked: bool
) -> Ruling:
    if found is None and gate.metric in _OF_MODELS and not asked:
        return _unruled(gate, subject, "skipped", "no model was asked")
    if found is None:
        return _unruled(gate, subject, "failed", _why_unknown(gate.metric, known))
    floor = gate.rule in ("min", "max_drop")
    value = (found.low if floor else found.high) if gate.sure else found.value
    if gate.rule == "max_drop":
        value = 0.0 - value
    within = value >= gate.limit - _SLACK if gate.rule == "min" else value <= gate.limit + _SLACK
    return Ruling(
        metric=gate.metric,
        rule=gate.rule,
        limit=gate.limit,
        subject=subject,
        value=value,
        state="passed" if within else "failed",
        reason="at the end of its interval" * gate.sure,
    )


def _why_unknown(metric: str, known: Collection[str]) -> str:
    """A gate that cannot be measured fails: a slip in its name must not let everything through."""
    if metric.startswith("cost") and COST not in known:
        return "the price is unknown. Give --price"
    if metric == "cost_per_solved_usd":
        return "nothing was solved"
    near = difflib.get_close_matches(metric, known, 1, 0.75)
    return "it was not measured" + (f". Did you mean {near[0]}?" if near else "")


def _unruled(gate: Gate, subject: str, state: Literal["failed", "skipped"], reason: str) -> Ruling:
    named = {"metric": gate.metric, "rule": gate.rule, "subject": subject}
    return Ruling(**named, limit=gate.limit, value=None, state=state, reason=reason)
