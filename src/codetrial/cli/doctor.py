"""`doctor`."""

from argparse import Namespace

from codetrial.cli.console import print_json
from codetrial.engine.diagnosis import diagnose
from codetrial.reports.terminal import Terminal


def doctor(arguments: Namespace) -> int:
    found = diagnose()
    if arguments.json:
        print_json(found)
    else:
        rows = [
            (c.name, "ok" if c.ok else "no", f"{c.detail}\nFix: {c.fix}" if c.fix else c.detail)
            for c in found.checks
        ]
        Terminal().table(("", "works", ""), rows)
    return 0 if found.sandbox else 1
