"""How a command fails on a gate, a regression or a drift."""

import sys
from collections.abc import Iterable, Sequence

from codetrial.core.errors import FAILED, INCOMPLETE
from codetrial.core.text import printable
from codetrial.engine.decisions.gates import Ruling
from codetrial.reports.gates import why_failed


def failures(rulings: Iterable[Ruling]) -> list[str]:
    return [why_failed(each) for each in rulings if each.state == "failed"]


def fail_on(reasons: Sequence[str], gaps: Sequence[str] = ()) -> int:
    """`gaps` say what could not be decided, for want of verdicts."""
    sys.stdout.flush()
    for reason in (*reasons, *gaps):
        print(printable(reason), file=sys.stderr)
    return FAILED if reasons else INCOMPLETE if gaps else 0
