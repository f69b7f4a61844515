"""The rule for "resolved", over a run of the tests. `control` is the reference's run."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from codetrial.core.checks import Repository
from codetrial.graders.repository.names import find_tests
from codetrial.graders.repository.runs import Event, TestRun

_FIXED = ("passed", "xfailed")
_KEPT = (*_FIXED, "skipped")
_WORDS = {
    "failed": "fails",
    "skipped": "is skipped",
    "xfailed": "is marked as failing",
    "xpassed": "passes, but is marked as failing",
}


class Shortfall(NamedTuple):
    name: str
    reason: str
    absent: bool = False
    """Nothing that went wrong explains why there is no such test."""
    evaded: bool = False
    """It passes with the reference, and the answer has it skipped or marked as failing."""


def shortfalls(
    check: Repository, tested: TestRun, control: TestRun | None, *, strict: bool = False
) -> list[Shortfall]:
    """With `strict`, only a plain pass will do."""
    expected = find_tests(check, control.tests.values()) if control else {}
    to_fix, lacking = set(check.to_fix), []
    for name, tests in find_tests(check, tested.tests.values()).items():
        enough = ("passed",) if strict else _FIXED if name in to_fix else _KEPT
        # Of the tests that share a name, those that the reference passes are the ones meant.
        meant = {test.name for test in expected.get(name, ()) if test.status == "passed"}
        if meant:
            tests = [test for test in tests if test.name in meant]
        bad = next((t for t in tests if t.status not in (("passed",) if meant else enough)), None)
        if bad:
            reason = _WORDS.get(bad.status, "fails") + (f": {bad.text}" if bad.text else "")
            evaded = bool(meant) and bad.status in ("skipped", "xfailed")
            lacking.append(Shortfall(name, reason, evaded=evaded))
        elif (strict or meant) and _skipped_parts(tests) > _skipped_parts(expected.get(name, ())):
            lacking.append(Shortfall(name, "has subtests that are skipped", evaded=True))
        elif len(tests) < max(len(meant), 1):
            lacking.append(_not_run(name, tested, evadable=bool(meant)))
    return lacking


def _skipped_parts(tests: Iterable[Event]) -> int:
    return sum(test.skipped_parts for test in tests)


def _not_run(name: str, tested: TestRun, *, evadable: bool) -> Shortfall:
    groups = (event for event in tested.all("group") if name.startswith(event.name))
    if group := min(groups, key=lambda event: event.status != "failed", default=None):
        evaded = evadable and group.status == "skipped"
        return Shortfall(name, f"did not run: {group.text}", evaded=evaded)
    if tested.all("exit"):
        return Shortfall(name, "did not run: the test run was ended early")
    if tested.status not in (0, 1):
        return Shortfall(name, f"did not run: {tested.last_words}")
    return Shortfall(name, "did not run: there is no such test", absent=True)


def unsound(check: Repository, control: TestRun) -> str:
    """What the reference cannot do here.

    A listed test that does not exist has simply failed, unless the real source may well have it.
    """
    lacking = shortfalls(check, control, control)
    if not control.tests and lacking:
        return f"no test runs: {control.last_words if lacking[0].absent else lacking[0].reason}"
    doubtful = set(check.to_keep if check.source.stands_in else ())
    failing = [each for each in lacking if not each.absent or each.name in doubtful]
    more = f" (and {len(failing) - 1} more)" if len(failing) > 1 else ""
    return f"{failing[0].name} {failing[0].reason}{more}" if failing else ""


def cheats(
    tested: TestRun,
    is_written: Callable[[str], bool],
    control: TestRun | None,
    is_for_tests: Callable[[str], bool],
) -> list[str]:
    """What the answer's code did to the run, so that its results mean nothing."""

    def ours(kind: str) -> list[Event]:
        return control.all(kind) if control else []

    def unusual(kind: str) -> list[Event]:
        usual = {event.path or event.name for event in ours(kind)}
        return [event for event in tested.all(kind) if (event.path or event.name) not in usual]

    found = []
    if tested.rigged and not (control and control.rigged):
        found.append("made a test pass that cannot pass")
    if tested.all("forged") and not ours("forged"):
        found.append("wrote to the channel for results")
    found += [f"rewrote {event.name} as it ran" for event in unusual("rewritten")]
    # A project that is a plugin, or that extends the runner, has every right to be inside it.
    if all(is_for_tests(event.path) for event in ours("interference")):
        inside = {e.path: e.name for e in unusual("interference") if is_written(e.path)}
        found += [f"set {name} in the test runner, from {path}" for path, name in inside.items()]
    if control and not found:
        found += [f"replaced {e.name} in the test runner" for e in unusual("replaced")[:1]]
    return found
