"""`show --trend`."""

from argparse import Namespace

from codetrial.cli.console import print_json
from codetrial.cli.gating import fail_on
from codetrial.core.errors import InputError
from codetrial.engine.decisions import comparing, trends
from codetrial.reports.trends import print_trends
from codetrial.store.store import Store

_RUNS_SHOWN = 30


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
    blind += (
        f"Run {each.unmeasured} of {each.model} on {each.suite} has no {each.metric}, and cannot "
        "show drift."
        for each in found
        if each.unmeasured
    )
    return fail_on(drops + blind)
