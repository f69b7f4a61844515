"""`run`, `score` and `rescore`."""

import contextlib
import sys
from argparse import Namespace
from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import asdict, replace

from codetrial.cli.console import Reporter, given_options, options_from, print_json
from codetrial.cli.repeating import full_command
from codetrial.core.errors import INCOMPLETE, InputError, StopRun, StoreError
from codetrial.core.options import find_config, parse_options
from codetrial.core.results import Summary
from codetrial.engine.outputs import writable
from codetrial.engine.session import Session
from codetrial.store.store import Store

if TYPE_CHECKING:
    from codetrial.engine.decisions.gates import Gate

_MAY_CHANGE = {
    "budget": "budget_usd",
    "workers": "workers",
    "cluster": "cluster",
    "concurrency": "concurrency",
    "out": "out",
}


def run(arguments: Namespace) -> int:
    if arguments.resume is None:
        options = options_from(arguments)
        return _report(arguments, lambda session: session.run(options))
    given = given_options(arguments)
    if fixed := sorted(set(given) - set(_MAY_CHANGE)):
        raise InputError(
            f"a resumed run keeps its settings, so `{fixed[0]}` cannot be given. Only --budget, "
            "--workers, --cluster, --concurrency and --out can change."
        )
    checked = parse_options(given | {"out": writable(given.get("out"))})
    changes = {_MAY_CHANGE[name]: getattr(checked, name) for name in given}
    return _report(arguments, lambda session: session.resume(arguments.resume, changes))


def score(arguments: Namespace) -> int:
    # The file says which tasks there are. `tasks` in codetrial.toml is for `run`.
    options, only = options_from(arguments), arguments.tasks or ()
    return _report(arguments, lambda session: session.score(arguments.samples, options, only=only))


def rescore(arguments: Namespace) -> int:
    # Which tasks to use is the stored run's to say, not codetrial.toml's.
    options = replace(
        options_from(arguments),
        suite=tuple(arguments.suite or ()),
        data=arguments.data,
        variant=arguments.variant,
    )
    return _report(arguments, lambda session: session.rescore(arguments.run, options))


@contextlib.contextmanager
def session_for(command: Sequence[str]) -> Iterator[Session]:
    with Store() as store, Reporter() as reporter:
        try:
            yield Session(store=store, observer=reporter, command=command)
        except (KeyboardInterrupt, StoreError, StopRun):
            if reporter.run:
                hint = f"What is done is kept. To finish: codetrial run --resume {reporter.run}"
                print(hint, file=sys.stderr)
            raise


def _report(arguments: Namespace, work: Callable[[Session], Summary]) -> int:
    # Read first, so that a slip in them is found before anything is paid for.
    limits = _load_gates() if arguments.gate and find_config() else []
    with session_for(full_command(arguments)) as session:
        summary = work(session)
    with Store() as store:
        # An unfinished run is neither passed nor failed.
        if limits and summary.complete:
            return _report_with_gates(arguments, summary, limits, store)
        _print(arguments, summary, store)
        if not summary.complete:
            from codetrial.reports.summary import why_incomplete

            print(why_incomplete(summary, store), file=sys.stderr)
    return 0 if summary.complete else INCOMPLETE


def _print(arguments: Namespace, summary: Summary, store: Store, **more: object) -> None:
    if arguments.json:
        print_json(asdict(summary) | more)
    else:
        from codetrial.reports.summary import print_summary

        print_summary(summary, store)


def _load_gates() -> "list[Gate]":
    from codetrial.engine.decisions.gates import load_gates

    return load_gates()


def _report_with_gates(
    arguments: Namespace, summary: Summary, limits: "list[Gate]", store: Store
) -> int:
    from codetrial.cli.gating import fail_on, failures
    from codetrial.engine.decisions.gates import on_summary
    from codetrial.reports.gates import print_rulings

    rulings = on_summary(limits, summary, store.find_run(summary.run))
    _print(arguments, summary, store, gates=rulings)
    if not arguments.json:
        print_rulings(rulings)
    return fail_on(failures(rulings))
