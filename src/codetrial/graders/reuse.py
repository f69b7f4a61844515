"""Whether a chain's function uses the earlier ones that it was told to, seen by running it."""

import functools
import itertools
from collections.abc import Iterator
from typing import NamedTuple

import msgspec

from codetrial.core.chains import calls_of
from codetrial.core.checks import Calls
from codetrial.core.records import Tree
from codetrial.core.tasks import Task
from codetrial.graders.base import Workshop
from codetrial.graders.calls import runnable, sources_for
from codetrial.languages.python import programs
from codetrial.languages.python.chain_sources import definition_of
from codetrial.languages.python.parsing import parse
from codetrial.sandbox.jobs import Job

_MOST_INPUTS = 20
_WATCHED_SLOWDOWN = 3


class _Findings(NamedTuple):
    heeded: dict[str, bool]
    """The dependencies that are called, each with whether its result is heeded."""
    is_whole: bool
    """Whether every test was watched to its end."""


def reuse_of(
    task: Task, turn: int, tree: Tree, start: Tree | None, workshop: Workshop, *, passed: bool
) -> dict[str, bool]:
    """For each required dependency. `start` is the code that the turn was given.

    The reference sets the bar: a dependency that it does not call on these tests is not required,
    and where its outcome does not hang on a result, the answer's need not. Where a right answer
    cannot be watched to its end, a dependency that it was not seen to call is left out.
    """
    step, file = task.steps[turn], task.brief.answer_file
    if not step.depends_on:
        return {}
    probe = functools.cache(functools.partial(_probe, task, turn, workshop))
    unknown = dict.fromkeys(step.depends_on, False)
    required = probe(step.reference[file], True).heeded if step.reference else unknown
    source = tree.get(file, "")
    found, is_whole = probe(source, passed) if required else _Findings({}, True)
    if passed and not is_whole:
        required = {name: required[name] for name in required if name in found}

    def is_reused(name: str) -> bool:
        if name not in found or (required[name] and not found[name]):
            return False
        return start is None or definition_of(name, source) == definition_of(
            name, start.get(file, "")
        )

    return {name: is_reused(name) for name in step.depends_on if name in required}


def _probe(task: Task, turn: int, workshop: Workshop, source: str, passed: bool) -> _Findings:
    step, limits = task.steps[turn], workshop.limits(task)
    if not parse(source):
        return _Findings({}, True)
    check = calls_of(step)
    tests = list(itertools.islice(_inputs(check), _MOST_INPUTS))
    # A right answer is known to end, and may need the whole limit on every test.
    seconds = limits.cpu_seconds * (_WATCHED_SLOWDOWN if passed else 1)
    all_seconds = seconds * (len(tests) + 1 if passed else 2)
    payload = {
        "source": runnable(source, check),
        "earlier": [name for before in task.steps[:turn] for name in before.brief.entry_points],
        "wanted": list(step.depends_on),
        "function": check.function,
        "tests": tests,
        "seconds": seconds,
        "all_seconds": all_seconds,
    }
    # The probe starts no run once `all_seconds` are spent.
    limits = msgspec.structs.replace(
        limits, cpu_seconds=all_seconds + 2 * seconds + 5, wall_seconds=None, output_bytes=0
    )
    job = Job(candidate=programs.program("chain.reuse", payload, limits))
    report = workshop.within(task).sandbox.run(job)["candidate"].report
    try:
        return msgspec.json.decode(report, type=_Findings)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return _Findings({}, False)  # It does not compile, or it ended the probe.


def _inputs(check: Calls) -> Iterator[dict[str, object]]:
    for test in check.program.tests if check.program else ():
        yield {"stdin": test.input}
    for call in check.calls:
        given, setup = sources_for(call, check)
        yield {"arguments": call.arguments, "take": call.take, "given": given, "setup": setup}
