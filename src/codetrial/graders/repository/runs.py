"""One run of a repository's tests in the sandbox, and what it showed."""

import functools
import posixpath
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from codetrial.core.checks import Repository
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.sources import PLAIN_FILE, Changes
from codetrial.languages.python import programs
from codetrial.languages.python.telling import events_in, last_words
from codetrial.repositories.sources import Checkout
from codetrial.sandbox.jobs import Execution, Job, Sandbox

_COMPILED = (".c", ".cc", ".cpp", ".h", ".pyx", ".pxd", ".pxi", ".tp")
# Tests that no honest change can make pass. They catch code that rigs the runner from inside.
_CANARY = "def NAME():\n    assert sorted([2, 1]) == [2, 1]\n"
_PYTEST_CANARY = f"""\
import unittest

import pytest

{_CANARY}
def NAME_raises():
    with pytest.raises(KeyError):
        pass

class TestCase(unittest.TestCase):
    def NAME_equal(self):
        self.assertEqual(1, 2)
"""


class Event(Record):
    event: str
    name: str = ""
    path: str = ""
    status: str = ""
    text: str = ""
    number: int = 0
    aliases: tuple[str, ...] = ()
    skipped_parts: int = 0
    """pytest passes a test whose subtests were all skipped."""


@dataclass(frozen=True, slots=True, kw_only=True)
class TestRun:
    __test__ = False

    tests: dict[str, Event]
    """The outcome of each, by the runner's name for it. A failure in any phase stands."""
    events: list[Event]
    """All but those."""
    rigged: bool
    """Whether a test that must fail has passed."""
    limit_hit: str | None
    seconds: float
    """Of CPU time."""
    last_words: str
    running: str
    """The test that began last."""
    waited_seconds: float = 0.0
    """Asleep, or for a core."""

    def all(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.event == kind]

    @property
    def status(self) -> int | None:
        """The runner's own. None where the run was cut short."""
        whole = self.all("done") and not self.limit_hit
        return next((event.number for event in self.all("end") if whole), None)


def run_tests(
    sandbox: Sandbox,
    checkout: Checkout,
    check: Repository,
    changes: Changes,
    limits: Limits,
    *,
    watched: Iterable[str] = (),
    new_modules: Iterable[tuple[str, str]] = (),
) -> TestRun:
    """`watched` are files that must stay as they are."""
    name = f"test_{secrets.token_hex(6)}"
    arguments, canary = _arguments(check, checkout, changes), name
    if check.runner != "unittest":
        canary = ""
        if arguments:
            canary = posixpath.join(posixpath.dirname(arguments[0]), f"{name}.py")
            source = (_PYTEST_CANARY if check.runner == "pytest" else _CANARY).replace("NAME", name)
            changes = changes | {canary: (source.encode(), PLAIN_FILE)}
            arguments.append(canary)
    job = {
        "layout": checkout.layout(changes),
        "listener": _text_of("repository/listener.py"),
        "watch": _text_of("repository/watch.py"),
        "runner": check.runner,
        "program": check.program,
        "arguments": arguments,
        "canary": canary,
        "rebuild": checkout.in_image and any(path.endswith(_COMPILED) for path in changes),
        "watched": list(watched),
        "new_modules": list(new_modules),
    }
    program = programs.program("repository.testing", job, limits)
    done = sandbox.run(Job(candidate=program))["candidate"]
    return _read(done, name)


def _arguments(check: Repository, checkout: Checkout, changes: Changes) -> list[str]:
    if check.runner != "pytest":
        return list(check.arguments)
    named = sorted({name.partition("::")[0] for name in (*check.to_fix, *check.to_keep)})
    paths = dict.fromkeys([*check.arguments, *named])
    # Given one file that is not there, pytest would run none.
    present = [path for path in paths if changes.get(path, checkout.files.get(path))]
    return [f"./{path}" if path.startswith(("-", "@")) else path for path in present]


@functools.cache
def _text_of(runtime: str) -> str:
    folder = programs.view().runtimes["python"]
    return Path(folder, runtime).read_text(encoding="utf-8")


def _read(execution: Execution, canary: str) -> TestRun:
    tests: dict[str, Event] = {}
    events, running, rigged = [], "", False
    for event in events_in(execution, Event):
        if canary in event.name:
            rigged |= event.event == "test" and event.status == "passed"
        elif event.event == "start":
            running = event.name
        elif event.event != "test":
            events.append(event)
        elif (earlier := tests.get(event.name)) is None:
            tests[event.name] = event
        elif earlier.status != "failed":
            parts = earlier.skipped_parts + (earlier.status in ("skipped", "xfailed"))
            tests[event.name] = msgspec.structs.replace(event, skipped_parts=parts)
    return TestRun(
        tests=tests,
        events=events,
        rigged=rigged,
        limit_hit=execution.limit_hit,
        seconds=execution.cpu_seconds,
        last_words=last_words(execution),
        running=running,
        waited_seconds=max(execution.wall_seconds - execution.cpu_seconds, 0.0),
    )
