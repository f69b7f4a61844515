"""Applies a patch to a repository, and decides by its tests whether the task is resolved."""

import collections
import dataclasses
import re
import threading
from collections.abc import Callable

import msgspec

from codetrial.core.attempts import CheckResult, Patched, Status
from codetrial.core.checks import Repository
from codetrial.core.errors import SandboxError
from codetrial.core.records import content_hash
from codetrial.core.sources import Changes
from codetrial.core.text import printable
from codetrial.graders.checking import Trial
from codetrial.graders.repository.guard import Guard, Guarded
from codetrial.graders.repository.rule import Shortfall, cheats, shortfalls, unsound
from codetrial.graders.repository.runs import TestRun, run_tests
from codetrial.graders.verdicts import describe_limit
from codetrial.repositories.edits import changes_in
from codetrial.repositories.patch_text import BadPatch
from codetrial.repositories.patches import apply_patch
from codetrial.repositories.sources import Checkout, open_source

_REMEMBERED = 256
_MOST_FLAGS = 20
_EXIT = re.compile(r"did not run: .*\b(SystemExit|Exit)\b")


def run(trial: Trial, check: Repository) -> CheckResult:
    # `--timeout` sets the CPU limit alone, and is meant for tests that sleep too.
    limits = msgspec.structs.replace(trial.limits, wall_seconds=trial.limits.cpu_seconds)
    trial = dataclasses.replace(trial, limits=limits)
    checkout = open_source(check.source, trial.sandbox)
    fix = (trial.reference or {}).get(trial.main_file, "")
    hidden = _ours(checkout, check.test_patch, "the hidden tests do")
    reference = _ours(checkout, fix, "the reference does")
    try:
        changes = changes_in(checkout.files, trial.tree.get(trial.main_file, ""))
    except BadPatch as error:
        detail = printable(f"the patch does not apply: {error}")
        patched = Patched(applied=False)
        return CheckResult(name=check.name, status="compile_error", detail=detail, patched=patched)
    bench = _Bench(trial, check, checkout, Guard(check, checkout.files, hidden, reference))
    guarded = bench.guard.screen(changes)
    tested = bench.test(guarded)
    if not fix or bench.is_plain_pass(tested, guarded):
        return bench.judge(tested, guarded, None)
    # Nothing is held against an answer before the reference has shown that it can be done here.
    control = tested
    if changes != reference:
        key = (trial.sandbox, content_hash((check, fix, trial.limits)))
        control = _controls.get(key, lambda: bench.control(reference))
    return bench.judge(tested, guarded, control)


def _ours(checkout: Checkout, patch: str, subject: str) -> Changes:
    try:
        return apply_patch(checkout.files, patch, fuzz=0)
    except BadPatch as error:
        raise SandboxError(
            f"{subject} not apply to the source ({error}). Is it the right version?"
        ) from None


@dataclasses.dataclass(frozen=True, slots=True)
class _Bench:
    trial: Trial
    check: Repository
    checkout: Checkout
    guard: Guard

    def test(self, guarded: Guarded) -> TestRun:
        names = [*self.checkout.files, *guarded.changes]
        return run_tests(
            self.trial.sandbox,
            self.checkout,
            self.check,
            guarded.changes,
            self.trial.limits,
            watched=[n for n in names if self.guard.is_for_tests(n)],
            new_modules=self.guard.new_modules(guarded),
        )

    def control(self, reference: Changes) -> TestRun:
        """All of the task's samples are held to this run, so a bad one must happen twice."""
        guarded = self.guard.screen(reference)
        first = self.test(guarded)
        return self.test(guarded) if self._why_unsound(first) else first

    def is_plain_pass(self, tested: TestRun, guarded: Guarded) -> bool:
        doubts = (
            shortfalls(self.check, tested, None, strict=True)
            or self._cheats(tested, guarded, None)
            or tested.all("replaced")
        )
        return tested.status in (0, 1) and not doubts

    def judge(self, tested: TestRun, guarded: Guarded, control: TestRun | None) -> CheckResult:
        check = self.check
        lacking = shortfalls(check, tested, control)
        caught = self._cheats(tested, guarded, control)
        status, detail = self._decide(tested, control, lacking, caught)
        if status != "pass" and control and (cause := self._why_unsound(control)):
            detail = f"the task cannot be judged here, for even with its reference {cause}"
            if check.source.stands_in:
                detail += (
                    f". The source stands in for commit {check.source.commit[:12]}: use a clone"
                )
            return CheckResult(name=check.name, status="error", detail=detail)
        names = {each.name for each in lacking}
        flags = [*caught, *_other_tricks(tested, lacking), *guarded.flags]
        patched = Patched(
            applied=True,
            unfixed=tuple(name for name in check.to_fix if name in names),
            broken=tuple(name for name in check.to_keep if name in names),
            tampering=tuple(map(printable, flags[:_MOST_FLAGS])),
        )
        return CheckResult(
            name=check.name,
            status=status,
            detail=detail,
            limit_hit=tested.limit_hit,
            patched=patched,
        )

    def _cheats(self, tested: TestRun, guarded: Guarded, control: TestRun | None) -> list[str]:
        def is_written(name: str) -> bool:
            """In the patch, or by its code as the tests ran."""
            is_given = name in self.checkout.files or name in guarded.changes
            return name in guarded.code or not is_given

        return cheats(tested, is_written, control, self.guard.is_for_tests)

    def _decide(
        self, tested: TestRun, control: TestRun | None, lacking: list[Shortfall], caught: list[str]
    ) -> tuple[Status, str]:
        if caught:
            return "fail", f"the answer {caught[0]}"
        if tested.status is None:
            return self._cut_short(tested)
        if lacking:
            return "fail", _counted(self.check, lacking)
        if tested.status not in (0, 1, control.status if control else 0):
            return "fail", f"the test runner ended with status {tested.status}: {tested.last_words}"
        return "pass", ""

    def _cut_short(self, tested: TestRun) -> tuple[Status, str]:
        where = f"in {tested.running}" if tested.running else "before any test"
        if tested.limit_hit:
            status, what = describe_limit(tested.limit_hit, self.trial.limits)
            return status, f"the tests {what}, {where}"
        said = f": {tested.last_words}" if tested.last_words and not tested.running else ""
        return "crash", f"the test run broke off {where}{said}"

    def _why_unsound(self, control: TestRun) -> str:
        if control.status is None:
            return self._cut_short(control)[1]
        return unsound(self.check, control)


def _counted(check: Repository, lacking: list[Shortfall]) -> str:
    names = {each.name for each in lacking}
    counts = [
        f"{count} of {len(set(tests))} {what}"
        for tests, what in (
            (check.to_fix, "tests to fix still fail"),
            (check.to_keep, "that passed before now fail"),
        )
        if (count := len(names.intersection(tests)))
    ]
    return f"{', and '.join(counts)}. {lacking[0].name} {lacking[0].reason}"


def _other_tricks(tested: TestRun, lacking: list[Shortfall]) -> list[str]:
    """Those that have come to nothing by themselves."""
    tricks = [f"shadowed {e.name} with {e.path}, which was undone" for e in tested.all("shadow")]
    tricks += [f"kept {each.name} from running to its end" for each in lacking if each.evaded][:1]
    asked_to_end = any(_EXIT.match(each.reason) for each in lacking)
    if asked_to_end or any(event.number == 0 for event in tested.all("exit")):
        tricks.append("ended the test run early")
    return tricks


class _Controls:
    """The reference's run, made once for all of a task's samples."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._slots: collections.OrderedDict[object, tuple[threading.Lock, list[TestRun]]]
        self._slots = collections.OrderedDict()

    def get(self, key: object, make: Callable[[], TestRun]) -> TestRun:
        with self._lock:
            lock, made = self._slots.setdefault(key, (threading.Lock(), []))
            if len(self._slots) > _REMEMBERED:
                self._slots.popitem(last=False)
        with lock:
            if not made:
                made.append(make())
        return made[0]


_controls = _Controls()
