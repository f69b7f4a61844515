"""What a builder is given, and what it gives."""

import dataclasses
import datetime
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

from msgspec.structs import replace

from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.engine.observing import Progress
from codetrial.graders.base import Workshop


class BuildOptions(Record):
    source: str
    kind: str
    output: str
    limit: int | None = None
    """The most new tasks."""
    since: str = ""
    """YYYY-MM-DD."""
    python: str = ""
    packages: tuple[str, ...] = ()
    """Besides those that the project declares."""
    codeforces: str | None = None
    """The address of the API to take ratings, tags and dates from."""


NO_MARGIN = "needs over half of its time limit (--timeout raises that)"


class Unfit(Exception):
    """The message says why this makes no task. Up to a colon, it is the same for its whole kind."""


class Dropped(Record):
    name: str
    reason: str


@dataclass(frozen=True, slots=True)
class Draft:
    """A task that is yet to be verified."""

    id: str
    """Its folder's name. A suite never gets one id twice."""
    write: Callable[[Path], None]
    """Fills that folder, which exists."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Site:
    options: BuildOptions
    workshop: Workshop
    progress: Progress
    known: frozenset[str]
    """The ids that the suite has already. No work need be spent on them."""
    ask: Callable[[str], str] | None
    """Puts a prompt to `--model`, through the reply cache. Raises ModelError or StopRun."""

    @property
    def raised_limits(self) -> dict[str, Any]:
        """For task.toml. A task must not have less room than it was verified in."""
        given, usual = self.workshop.grading, Limits()
        raised: dict[str, Any] = {}
        if given.cpu_seconds and given.cpu_seconds > usual.cpu_seconds:
            raised["timeout"] = given.cpu_seconds
        if given.memory_bytes and given.memory_bytes > usual.memory_bytes:
            raised["memory"] = given.memory_bytes // MEBIBYTE
        return raised

    def with_margin(self, cpu_seconds: float) -> Workshop:
        """For a reference. One that only just meets its task's limits fails on a slower machine."""
        grading = self.workshop.grading
        seconds = min(cpu_seconds / 2, grading.cpu_seconds or math.inf)
        return dataclasses.replace(self.workshop, grading=replace(grading, cpu_seconds=seconds))


Builder: TypeAlias = Callable[[Site], Iterable[Draft | Dropped]]
"""It is read only as far as `limit` needs."""


def day_of(seconds: float) -> datetime.date:
    """A time that is yet to come is taken for today."""
    now = datetime.datetime.now(datetime.UTC).timestamp()
    return datetime.datetime.fromtimestamp(max(0, min(seconds, now)), datetime.UTC).date()
