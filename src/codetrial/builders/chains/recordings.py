"""Records a project's calls in the sandbox, and replays them for their results."""

import functools
import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from codetrial.builders.chains.modules import Key, Modules
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.sources import PLAIN_FILE, Files
from codetrial.graders.base import Workshop
from codetrial.graders.verdicts import describe_limit
from codetrial.languages.python import programs
from codetrial.languages.python.telling import events_in
from codetrial.sandbox.jobs import Execution, Job
from codetrial.sandbox.view import sources_in
from codetrial.suites.folder.repository import roomy

T = TypeVar("T")
_SECONDS = 600.0
_MOST_REPLAYS = 30


class Seen(Record):
    """A call as a test made it, or other news of a test."""

    event: str
    test: str = ""
    example: int = -1
    """For a doctest, its line in the docstring."""
    path: str = ""
    name: str = ""
    direct: bool = False
    arguments: str = ""
    returns: str = ""
    """Empty where it could not be seen without using it up."""
    imports: tuple[str, ...] = ()
    needs: tuple[tuple[str, str], ...] = ()
    fault: str = ""


class Replayed(Record):
    number: int = 0
    returns: str = ""
    raises: tuple[str, ...] = ()
    """The class and its bases."""
    place: str = ""
    """Where it was raised."""
    take: int = 0
    after: str = ""
    imports: tuple[str, ...] = ()
    needs: tuple[tuple[str, str], ...] = ()
    touches: str = ""
    fault: str = ""


class Case(Record):
    seen: Seen
    outcome: Replayed


@dataclass(frozen=True, slots=True)
class Studio:
    """`workshop` is within the environment that the project's tests need."""

    modules: Modules
    layout: dict[str, Any]
    workshop: Workshop

    def record(self, kind: str, on: object) -> list[Seen]:
        """runtime/tracing/recording.py has the kinds, and what each is run on."""
        functions = {path: list(m.binders) for path, m in self.modules.by_path.items()}
        done = self._run("tracing.recording", {"functions": functions, "kind": kind, "on": on})
        events = list(events_in(done, Seen))
        if done.limit_hit:
            cause = f"they {describe_limit(done.limit_hit, self._limits)[1]}"
            events.append(Seen(event="cut", fault=cause))
        elif done.exit_status or (not events and done.last_error_line):
            cause = done.last_error_line.removeprefix("E").strip() or "they ended their process"
            events.append(Seen(event="cut", fault=cause))
        return events

    def replay(self, calls: Sequence[Seen]) -> list[Case]:
        names = {path: module.name for path, module in self.modules.by_path.items()}
        numbered = list(enumerate(map(msgspec.structs.asdict, calls)))
        count = min(self.workshop.workers, 1 + len(calls) // 100)
        common = {"modules": names, "runtime": _runtime()}
        jobs = [common | {"calls": numbered[n::count]} for n in range(count)]
        runs = self.workshop.map(
            lambda job: self._run("tracing.replay", job), jobs if calls else []
        )
        found = {each.number: each for done in runs for each in events_in(done, Replayed)}
        cause = next((done.last_error_line for done in runs if done.exit_status), "")
        lost = Replayed(fault=f"its calls end their process when made alone: {cause}".strip(": "))
        return [Case(seen=call, outcome=found.get(n, lost)) for n, call in enumerate(calls)]

    def cases(self, events: Iterable[Seen], wanted: Iterable[Key]) -> dict[Key, list[Case]]:
        """A function none of whose calls can be written down has one case, which says why."""
        calls: dict[Key, list[Seen]] = defaultdict(list)
        for event in events:
            if event.event == "call" and (module := self.modules.by_path.get(event.path)):
                calls[Key(module.name, event.name)].append(self._checked(event))
        chosen = {key: _spread(calls[key], str(key)) for key in wanted}
        replayed = iter(self.replay([call for each in chosen.values() for call in each]))
        found = {key: list(itertools.islice(replayed, len(each))) for key, each in chosen.items()}
        for key in (key for key in chosen if calls[key] and not chosen[key]):
            fault = commonest(call.fault for call in calls[key])
            found[key] = [Case(seen=calls[key][0], outcome=Replayed(fault=fault))]
        return found

    def _checked(self, call: Seen) -> Seen:
        for path, name in call.needs:
            if path not in self.modules.by_path:
                fault = f"its arguments cannot be written down: the tests' own {name}"
                return msgspec.structs.replace(call, fault=fault)
        return call

    @property
    def _limits(self) -> Limits:
        memory = self.workshop.grading.memory_bytes or Limits().memory_bytes
        return roomy(Limits(cpu_seconds=_SECONDS, memory_bytes=memory))

    def _run(self, runner: str, job: dict[str, Any]) -> Execution:
        program = programs.program(runner, job | {"layout": self.layout}, self._limits)
        return self.workshop.sandbox.run(Job(candidate=program))["candidate"]


@functools.cache
def _runtime() -> Files:
    sources = sources_in(programs.view().runtimes["python"])
    return {name: (source, PLAIN_FILE) for name, source in sources.items()}


def commonest(reasons: Iterable[str]) -> str:
    return Counter(reasons).most_common(1)[0][0]


def in_turns(groups: Iterable[Iterable[T]]) -> list[T]:
    """The first of each group, then the second of each, and so on."""
    return [item for row in itertools.zip_longest(*groups) for item in row if item is not None]


def _spread(calls: list[Seen], own_doctest: str) -> list[Seen]:
    """Different calls from many tests. Those that a test makes itself come before the others."""
    distinct: dict[str, Seen] = {}
    for call in sorted(calls, key=lambda call: (call.test != own_doctest, not call.direct)):
        if not call.fault:
            distinct.setdefault(call.arguments, call)
    tests: dict[tuple[bool, str], list[Seen]] = defaultdict(list)
    for call in distinct.values():
        tests[call.direct, call.test.partition("[")[0]].append(call)
    own = [*tests.pop((True, own_doctest), ()), *tests.pop((False, own_doctest), ())]
    direct, other = (
        [_ends_first(c) for (d, _), c in tests.items() if d is w] for w in (True, False)
    )
    return own[:_MOST_REPLAYS] + [*in_turns(direct), *in_turns(other)][:_MOST_REPLAYS]


def _ends_first(calls: list[Seen]) -> list[Seen]:
    """A test's first calls tend to be its most trivial."""
    return in_turns([calls[: len(calls) // 2], reversed(calls[len(calls) // 2 :])])
