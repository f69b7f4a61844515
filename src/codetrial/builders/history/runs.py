"""Runs a commit's tests before and after it, to find those that it fixes and keeps."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from msgspec.structs import replace

from codetrial.builders.base import Unfit
from codetrial.builders.history.commits import Change
from codetrial.core.checks import Repository
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.core.sources import Source
from codetrial.graders.base import Workshop
from codetrial.graders.repository.runs import TestRun, run_tests
from codetrial.graders.verdicts import describe_limit
from codetrial.repositories.diffs import as_files, changed
from codetrial.repositories.paths import TestPaths, is_test_module
from codetrial.repositories.projects import (
    describe_project,
    optional_packages,
    package_choices,
    python_for,
)
from codetrial.repositories.sources import Checkout
from codetrial.sandbox.jobs import Job, Sandbox, command
from codetrial.suites.folder.repository import roomy

REPEATS = 3
_OWN_TESTS_SECONDS, _ALL_TESTS_SECONDS = 600.0, 60.0
_HANG_FACTOR, _HANG_SECONDS = 5, 10.0
_NO_MODULE = "ModuleNotFoundError"
_FREEZE = (
    "import importlib.metadata as m\n"
    "for d in m.distributions(): print(d.metadata['Name'] + '==' + d.version)"
)


class Findings(NamedTuple):
    source: Source
    environment: Environment
    to_fix: list[str]
    to_keep: list[str]
    flaky: list[str]
    seconds: float


@dataclass(frozen=True, slots=True)
class _Bench:
    change: Change
    checkout: Checkout
    sandbox: Sandbox
    limits: Limits

    def after(self, files: Iterable[str], seconds: float | None = None) -> TestRun:
        return self._run(files, seconds or self.limits.cpu_seconds, fixed=True)

    def before(self, files: Iterable[str], after: TestRun) -> TestRun:
        """The bug may be a loop that never ends. The limit also covers tests that sleep."""
        seconds = _HANG_FACTOR * after.seconds + 2 * after.waited_seconds + _HANG_SECONDS
        return self._run(files, seconds, fixed=False)

    def passed(self, tested: TestRun) -> set[str]:
        """A doctest lies in the code, where an answer could change it."""
        paths = TestPaths([*self.change.before, *self.change.tests])
        names = (name for name, test in tested.tests.items() if test.status == "passed")
        return {name for name in names if _file_of(name) in paths}

    def _run(self, files: Iterable[str], seconds: float, *, fixed: bool) -> TestRun:
        """With no files, the tests are found as the project's settings say."""
        check = Repository(source=self.checkout.source, arguments=tuple(sorted(files)))
        changes = self.change.tests | (self.change.code if fixed else {})
        limits = roomy(replace(self.limits, cpu_seconds=seconds))
        return run_tests(self.sandbox, self.checkout, check, changes, limits)


def study(change: Change, python: str, extra: Sequence[str], workshop: Workshop) -> Findings:
    """Raises Unfit."""
    files = changed(change.before, change.tests | change.code)
    python = python or python_for(files)
    project = describe_project(files, python)
    generated = {name: text for name, text in project.generated.items() if name not in files}
    source = Source(import_folders=project.import_folders, generated=generated)
    start = as_files(generated) | change.before
    checkout = Checkout(source=source, files=start, in_image=False)
    limits = Limits(
        cpu_seconds=workshop.grading.cpu_seconds or _OWN_TESTS_SECONDS,
        memory_bytes=workshop.grading.memory_bytes or Limits().memory_bytes,
    )
    own = [name for name, file in change.tests.items() if file and is_test_module(name)]

    def bench_with(packages: tuple[str, ...]) -> _Bench:
        sandbox = workshop.sandbox.within(Environment(python=python, packages=packages))
        return _Bench(change, checkout, sandbox, limits)

    choices = list(package_choices(project.packages, extra))
    wider = package_choices((*project.packages, *optional_packages(files, python)), extra)
    more = [packages for packages in wider if set(packages) - set(choices[0]) - set(choices[-1])]
    bench, after = _first_that_works(map(bench_with, choices), map(bench_with, more), own)
    pinned = Environment(python=python, packages=_frozen(bench.sandbox))
    return Findings(source, pinned, *_sort_tests(bench, own, after))


def _first_that_works(
    usual: Iterable[_Bench], wider: Iterable[_Bench], own: list[str]
) -> tuple[_Bench, TestRun]:
    """The wider sets of packages are tried only where a test lacks a module."""
    causes: list[str] = []
    working = None
    for benches in (usual, wider):
        for bench in benches:
            try:
                after = bench.after(own)
            except SandboxError as error:
                causes.append(str(error))
                continue
            causes.append(f"its tests do not pass: {_cause(after, bench.limits)}")
            if after.status is not None and bench.passed(after):
                working = bench, after
            if after.limit_hit or (working and working[0] is bench):
                break
        if not any(_NO_MODULE in cause for cause in causes):
            break
    if working is None:
        raise Unfit(causes[0])
    return working


def _frozen(sandbox: Sandbox) -> tuple[str, ...]:
    """A later release of a package must not change a task's verdicts."""
    job = Job(candidate=command(["python", "-s", "-c", _FREEZE], Limits()))
    done = sandbox.run(job)["candidate"]
    if done.exit_status != 0:
        raise SandboxError(f"cannot list its packages: {done.last_error_line}")
    listing = done.stdout.decode(errors="replace")
    return tuple(sorted(set(listing.split()), key=str.lower))


def _sort_tests(
    bench: _Bench, own: list[str], first: TestRun
) -> tuple[list[str], list[str], list[str], float]:
    afters, befores = [first], [bench.before(own, first)]
    if bench.passed(first) <= bench.passed(befores[0]):
        raise Unfit("no test fails before it and passes after")
    files = set(map(_file_of, bench.passed(first)))
    # The other tests guard against regressions, if they are quick enough to run for every answer.
    if own and (whole := bench.after([], _ALL_TESTS_SECONDS)).status is not None:
        files |= set(map(_file_of, bench.passed(whole)))
    for _ in range(REPEATS):
        afters.append(bench.after(files))
        befores.append(bench.before(files, afters[-1]))
    steady, unsteady = _steadiness(bench, afters)
    kept, wavering = _steadiness(bench, befores)
    flaky = unsteady | (wavering & steady)
    if not (to_fix := steady - kept - flaky):
        raise Unfit("the only tests that it makes pass are flaky")
    seconds = max(run.seconds for run in afters)
    return sorted(to_fix), sorted(steady & kept), sorted(flaky), seconds


def _steadiness(bench: _Bench, runs: list[TestRun]) -> tuple[set[str], set[str]]:
    """The tests that always pass, and those that sometimes do. The first run is of fewer files."""
    first, *others = map(bench.passed, runs)
    always = set.intersection(*others) - (runs[0].tests.keys() - first)
    return always, first.union(*others) - always


def _file_of(test: str) -> str:
    return test.partition("::")[0]


def _cause(tested: TestRun, limits: Limits) -> str:
    if tested.limit_hit:
        return f"they {describe_limit(tested.limit_hit, roomy(limits))[1]}"
    faults = (event.text for event in (*tested.all("group"), *tested.tests.values()) if event.text)
    cause = next(faults, tested.last_words or "there are none")
    return cause + " (--package adds one)" * (_NO_MODULE in cause)
