"""How a command fails on a gate, a regression or a drift."""

import sys
from collections.abc import Iterable, Sequence

from codetrial.core.errors import FAILED
from codetrial.core.text import printable
from codetrial.engine.decisions.gates import Ruling
from codetrial.reports.gates import why_failed


def failures(rulings: Iterable[Ruling]) -> list[str]:
    return [why_failed(each) for each in rulings if each.state == "failed"]


def fail_on(reasons: Sequence[str]) -> int:
    sys.stdout.flush()
    for reason in reasons:
        print(printable(reason), file=sys.stderr)
    return FAILED if reasons else 0
