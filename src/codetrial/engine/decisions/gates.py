"""Thresholds on any metric or cost, from `[gate]` in codetrial.toml."""

import difflib
import math
from collections.abc import Collection, Iterator, Sequence
from typing import Literal

from codetrial.core.errors import InputError
from codetrial.core.options import find_config, load_options
from codetrial.core.plans import Run
from codetrial.core.records import Record
from codetrial.core.results import Estimate, Result, Summary
from codetrial.core.settings import parse_settings, read_table
from codetrial.engine.decisions.comparing import Comparison, ks_in, label_of
from codetrial.engine.decisions.pairing import Pairing, Pairings
from codetrial.engine.decisions.sheets import COST, LATENCY, TOKENS, Side
from codetrial.engine.decisions.slips import meant_model, meant_suite
from codetrial.engine.summary import summarise
from codetrial.store.store import Store

_RULES = ("min", "max", "max_drop", "max_rise")
_EXAMPLE = 'Write such as `"pass@1" = { min = 0.8 }`. See docs/comparing.md.'
_AS_A_SHARE = "A rate of 80% is 0.8, and one point is 0.01"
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

    @property
    def suits_a_rate(self) -> bool:
        """A limit that is given in points could never be passed, or never be failed."""
        return abs(self.limit) < 1 if self.on_change else abs(self.limit) <= 1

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
    # The rest of the file is checked too, or a misspelt `[gates]` would pass for no gates.
    load_options({})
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
        scope = {"suite": limits.suite, "model": limits.model}
        gate = Gate(metric=metric, rule=rule, limit=limit, sure=limits.sure, **scope)
        is_rate = "pass@" in metric.replace("^", "@")
        if not math.isfinite(limit) or (is_rate and not gate.suits_a_rate):
            raise InputError(f"{where}: {limit} is out of range. {_AS_A_SHARE}.")
        yield gate


def on_summary(gates: Sequence[Gate], summary: Summary, run: Run) -> list[Ruling]:
    conditions = len(run.plan.conditions)
    named = [(label_of(run, n % conditions), each) for n, each in enumerate(summary.results)]
    return list(_on_results(gates, named))


def on_comparisons(
    gates: Sequence[Gate], paired: Pairings, found: Sequence[Comparison], store: Store
) -> tuple[list[Ruling], list[str]]:
    """The rulings, or else why there are none: as in `run`, part of a result is not gated.

    `min` and `max` hold for each candidate's whole result, as they do when it is run.
    """
    results = list(_results_of(paired.candidates, store)) if gates else []
    gaps = [
        f"Not gated: {missing} of the attempts of {side.name} on {each.suite} have no verdict. "
        f"{side.run.how_to_finish}"
        for side, each in results
        if (missing := each.errors + each.unfinished)
        and any(gate.covers(each.suite, each.model) for gate in gates)
    ]
    if gaps:
        return [], gaps
    named = [(label_of(side.run, side.number), each) for side, each in results]
    changes = _on_changes(gates, list(zip(paired.found, found, strict=True)), paired.ungraded)
    return [*_on_results(gates, named), *changes], []


def _results_of(sides: Sequence[Side], store: Store) -> Iterator[tuple[Side, Result]]:
    runs = {side.run.id: side.run for side in sides}
    results = {name: summarise(run, store).results for name, run in runs.items()}
    for side in sides:
        for result in results[side.run.id][side.number :: len(side.run.plan.conditions)]:
            yield side, result


def _on_results(gates: Sequence[Gate], results: Sequence[tuple[str, Result]]) -> Iterator[Ruling]:
    for gate in (gate for gate in gates if not gate.on_change):
        covered = [(name, each) for name, each in results if gate.covers(each.suite, each.model)]
        for name, result in covered:
            figures, asked = _figures(result), bool(result.prompt_version)
            rates = result.metrics.keys() - result.measures
            yield _rule(gate, f"{result.suite}: {name}", figures, rates, asked)
        if not covered:
            yield _unmatched(gate, [(each.suite, each.model) for _, each in results])


def _on_changes(
    gates: Sequence[Gate], found: Sequence[tuple[Pairing, Comparison]], ungraded: Sequence[Pairing]
) -> Iterator[Ruling]:
    single = [(pairing, each) for pairing, each in found if len(each.suites) == 1]
    for gate in (gate for gate in gates if gate.on_change):
        covered = [(p, c) for p, c in single if gate.covers(c.suites[0], c.candidate.model)]
        for (old, new, _), each in covered:
            rates = [name for name, change in each.metrics.items() if change.is_rate]
            subject = f"{each.suites[0]}: {each.candidate.label}"
            asked = old.condition.is_asked and new.condition.is_asked
            yield _rule(gate, subject, _changes(each), rates, asked)
        blind = [
            f"{sheet.suite.name}: {label_of(new.run, new.number)}"
            for _, new, ((_, sheet),) in ungraded
            if gate.covers(sheet.suite.name, new.condition.model)
        ]
        yield from (_unruled(gate, each, "failed", "no task is graded in both") for each in blind)
        if not covered and not blind:
            yield _unmatched(gate, [(each.suites[0], each.candidate.model) for _, each in single])


def _unmatched(gate: Gate, present: Sequence[tuple[str, str]]) -> Ruling:
    """One file may hold the gates of many runs, so only a plain slip in a name fails."""
    suites, models = ([each[place] for each in present] for place in (0, 1))
    subject = ": ".join(filter(None, (gate.suite, gate.model)))
    if meant := meant_suite(gate.suite, suites) or meant_model(gate.model, models):
        return _unruled(gate, subject, "failed", f"no result has that name. Did you mean {meant}?")
    return _unruled(gate, subject, "skipped", "no result is of its suite and model")


def _changes(found: Comparison) -> dict[str, Estimate]:
    changes = {
        name: change.difference
        for name, change in found.metrics.items()
        # A total is not known where a task's part in it is not.
        if name not in (COST, TOKENS) or change.tasks >= found.tasks
    }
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
    gate: Gate, subject: str, known: dict[str, Estimate], rates: Collection[str], asked: bool
) -> Ruling:
    found = known.get(gate.metric)
    if found is None and gate.metric in _OF_MODELS and not asked:
        return _unruled(gate, subject, "skipped", "no model was asked")
    if found is None:
        return _unruled(gate, subject, "failed", _why_unknown(gate.metric, known))
    if gate.metric in rates and not gate.suits_a_rate:
        return _unruled(gate, subject, "failed", f"the limit is out of range. {_AS_A_SHARE}")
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
    for k in ks_in(metric):
        if f"pass@{k}" not in known:
            return f"it was not measured. It needs -k {k}, and that many samples of every task"
    near = difflib.get_close_matches(metric, known, 1, 0.75)
    return "it was not measured" + (f". Did you mean {near[0]}?" if near else "")


def _unruled(gate: Gate, subject: str, state: Literal["failed", "skipped"], reason: str) -> Ruling:
    named = {"metric": gate.metric, "rule": gate.rule, "subject": subject}
    return Ruling(**named, limit=gate.limit, value=None, state=state, reason=reason)
