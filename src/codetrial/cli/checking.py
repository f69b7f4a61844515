"""`check`."""

import contextlib
import json
from argparse import Namespace

from msgspec.structs import replace

from codetrial.cli.console import Reporter, print_json
from codetrial.core.errors import FAILED, INCOMPLETE, InputError
from codetrial.core.options import load_options
from codetrial.engine.checks.checker import Checker
from codetrial.engine.outputs import writable, write_lines
from codetrial.reports.check import print_check
from codetrial.reports.check_sarif import sarif_of
from codetrial.store.checks import Checks
from codetrial.store.store import Store

_SHARED_WITH_RUNS = (
    "base_url", "budget", "cache", "max_tokens", "memory", "price", "sandbox", "seed", "workers",
)  # fmt: skip


def check(arguments: Namespace) -> int:
    given = vars(arguments)
    if arguments.json and arguments.sarif == "-":
        raise InputError("--json and `--sarif -` both want standard output. Give --sarif a file.")
    sarif = arguments.sarif if arguments.sarif == "-" else writable(arguments.sarif)
    options = load_options({name: given[name] for name in _SHARED_WITH_RUNS})
    if options.sandbox == "none" and arguments.sandbox is None:
        # The file may have come with the very code that is to be run.
        options = replace(options, sandbox=None)
    checker = Checker(arguments.paths or ["."], given, options)
    with contextlib.ExitStack() as stack:
        checks = stack.enter_context(Checks()) if arguments.store else None
        store = stack.enter_context(Store(create=False))
        report = checker.check(store, stack.enter_context(Reporter()))
        if checks:
            checks.add(report)
    if sarif == "-":
        print_json(sarif_of(report))
    elif arguments.json:
        print_json(report)
    else:
        print_check(report, everything=arguments.all, stored=arguments.store)
    if sarif and sarif != "-":
        write_lines(sarif, [json.dumps(sarif_of(report), indent=2), "\n"])
    return FAILED if report.blocking else INCOMPLETE if report.errors else 0
