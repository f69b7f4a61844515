"""`show`."""

from argparse import Namespace

from codetrial.cli.console import print_json
from codetrial.engine.history import attempts_of, list_runs
from codetrial.engine.summary import summarise
from codetrial.reports.attempts import print_attempts
from codetrial.reports.summary import print_runs, print_summary
from codetrial.store.store import Store


def show(arguments: Namespace) -> int:
    with Store(create=False) as store:
        if arguments.run is None:
            runs = list_runs(store)
            print_json({"runs": runs}) if arguments.json else print_runs(runs)
        elif arguments.task is None:
            summary = summarise(store.find_run(arguments.run), store)
            print_json(summary) if arguments.json else print_summary(summary, store)
        else:
            run = store.find_run(arguments.run)
            attempts = attempts_of(run, arguments.task, store)
            print_json({"run": run.id, "attempts": attempts}) if arguments.json else print_attempts(
                attempts
            )
    return 0
