"""`show`."""

from argparse import Namespace

from codetrial.cli.console import print_json
from codetrial.core.errors import InputError
from codetrial.engine.run_list import Listed, list_runs
from codetrial.engine.summary import summarise
from codetrial.engine.task_attempts import attempts_of
from codetrial.reports.attempts import print_attempts
from codetrial.reports.check import print_check
from codetrial.reports.lists import print_checks, print_runs
from codetrial.reports.summary import print_summary
from codetrial.store.checks import Checks, ListedCheck
from codetrial.store.store import Store

_OF_TRENDS = ("model", "suite", "metric", "last", "fail_on_regression")


def show(arguments: Namespace) -> int:
    with Store(create=False) as store, Checks(create=False) as checks:
        if arguments.trend:
            from codetrial.cli.trending import show_trend

            return show_trend(arguments, store)
        if given := [name for name in _OF_TRENDS if getattr(arguments, name)]:
            raise InputError(f"--{given[0].replace('_', '-')} is for trends. Add --trend.")
        if arguments.run is None:
            _list(list_runs(store), checks.listed(), as_json=arguments.json)
        elif arguments.task is None and (report := checks.find(arguments.run)):
            print_json(report) if arguments.json else print_check(report)
        elif arguments.task is None:
            summary = summarise(store.find_run(arguments.run), store)
            print_json(summary) if arguments.json else print_summary(summary, store)
        else:
            run = store.find_run(arguments.run)
            attempts = attempts_of(run, arguments.task, store)
            if arguments.json:
                print_json({"run": run.id, "attempts": [given | ours for given, ours in attempts]})
            else:
                print_attempts(attempts)
    return 0


def _list(runs: list[Listed], checks: list[ListedCheck], *, as_json: bool) -> None:
    if as_json:
        print_json({"runs": runs, "checks": checks})
        return
    if runs or not checks:
        print_runs(runs)
    if checks:
        print(end="\n" * bool(runs))
        print_checks(checks)
