"""`compare`, `show --trend`, and the gates' part in other commands."""

import sys
from argparse import Namespace
from collections.abc import Iterable, Sequence

import msgspec

from codetrial.cli.console import print_json
from codetrial.core.errors import FAILED, InputError
from codetrial.core.text import printable
from codetrial.engine.decisions import comparing, gates, trends
from codetrial.engine.decisions.gates import Ruling
from codetrial.engine.decisions.pairing import pairings
from codetrial.reports.comparison import print_comparisons, print_rulings, print_trends, why_failed
from codetrial.store.store import Store

_RUNS_SHOWN = 30


def compare(arguments: Namespace) -> int:
    limits = gates.load_gates() if arguments.gate else []
    metric = arguments.metric or comparing.METRIC
    with Store(create=False) as store:
        pairs, notes = pairings(arguments.runs, store)
        source = store if arguments.diff else None
        found = [comparing.compare(pair, len(pairs), metric, source) for pair in pairs]
        rulings = gates.on_comparisons(limits, list(zip(pairs, found, strict=True)), store)
    worse = [each for each in found if each.verdict == "worse"]
    if arguments.json:
        first = msgspec.structs.asdict(found[0])
        whole = {"comparisons": found, "regression": bool(worse), "gates": rulings}
        print_json(first | whole | {"notes": [*found[0].notes, *notes]})
    else:
        print_comparisons(found, notes)
        print_rulings(rulings)
    drops = [
        f"Regression: {metric} of {each.candidate.name} on {' + '.join(each.suites)} is "
        f"{-100 * each.difference.value:.1f} points below that of {each.baseline.name}."
        for each in worse
    ]
    return fail_on([*(drops if arguments.fail_on_regression else ()), *failures(rulings)])


def show_trend(arguments: Namespace, store: Store) -> int:
    if arguments.task is not None:
        raise InputError("--trend follows whole runs. Leave the task out.")
    models, like = tuple(arguments.model or ()), None
    if any(c.model == arguments.run for run in store.runs() for c in run.plan.conditions):
        models += (arguments.run,)
    elif arguments.run is not None:
        like = store.find_run(arguments.run)
    wanted = trends.Wanted(
        metric=arguments.metric or comparing.METRIC,
        last=arguments.last or _RUNS_SHOWN,
        models=models,
        suites=tuple(arguments.suite or ()),
        like=like,
    )
    found = trends.trends(store, wanted)
    print_json({"trends": found}) if arguments.json else print_trends(found)
    if not arguments.fail_on_regression:
        return 0
    if not found:
        raise InputError("there are no results to watch. Check CODETRIAL_HOME.")
    newest = [(f"{series.model} on {series.suite}", series.points[-1]) for series in found]
    drops = [f"Drift: {name} fell in run {p.run}." for name, p in newest if p.drift == "down"]
    blind = [
        f"Run {point.run} of {name} used cached replies, and cannot show drift. Use --no-cache."
        for name, point in newest
        if point.cached
    ]
    return fail_on(drops + blind)


def failures(rulings: Iterable[Ruling]) -> list[str]:
    return [why_failed(each) for each in rulings if each.state == "failed"]


def fail_on(reasons: Sequence[str]) -> int:
    sys.stdout.flush()
    for reason in reasons:
        print(printable(reason), file=sys.stderr)
    return FAILED if reasons else 0
