"""Reads what a runner told while a project's code ran beside it."""

import re
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from codetrial.sandbox.jobs import Execution

T = TypeVar("T")


def events_in(execution: Execution, kind: type[T]) -> Iterator[T]:
    for line in execution.report.splitlines():
        try:
            yield msgspec.json.decode(line, type=kind)
        except (msgspec.DecodeError, ValueError, RecursionError):
            continue  # The project's code wrote to our descriptor, or was stopped mid-line.


def last_words(execution: Execution) -> str:
    """The last error that pytest printed, or else the last line."""
    said = execution.stderr.strip() or execution.stdout.strip()
    lines = said.decode(errors="replace").splitlines() or [""]
    errors = [line for line in lines if re.match(r"E |ERROR: (?!usage)|.*: error: ", line[:200])]
    return re.sub(r"^(E |.*: error: )", "", (errors or lines)[-1]).strip()[:300]
