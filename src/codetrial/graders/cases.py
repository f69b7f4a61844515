"""Runs calls whose results must match a reference's, in as many processes as that takes."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import CheckResult
from codetrial.core.checks import Cases
from codetrial.core.limits import Limits
from codetrial.graders.expected import Key, key_for, seconds_now
from codetrial.graders.verdicts import describe_limit, ended_by_a_calls_limit, judge
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job

if TYPE_CHECKING:
    from codetrial.graders.checking import Trial

_ALL_CALLS_SECONDS = 60.0
_LOADING_SECONDS = 2.0
_PART_SECONDS = 0.5
"""Of the reference's time. Beside that, one more fork costs nothing."""
_SLOWEST_PACE = 4.0
"""A machine may be up to this many times slower than it was when the reference was timed."""


class _Ran(NamedTuple):
    result: CheckResult
    seconds: float
    slow_call: int | None
    """The input whose call ran out of its own time."""


def run(trial: "Trial", check: Cases) -> CheckResult:
    return run_with(key_for(check, trial.sandbox, trial.environment), trial, check)


def run_with(key: Key, trial: "Trial", check: Cases) -> CheckResult:
    calls = _Calls(trial, check, key)
    if trial.every_input:
        return calls.all_of_them()
    parts = list(_parts(key.seconds))
    if len(parts) > 1 and len(trial.tree) == 1:
        from codetrial.languages.python.forgetful import is_forgetful

        if is_forgetful(trial.tree[trial.main_file]):
            return calls.in_parts(parts)
    return calls.run(range(len(key.seconds))).result


def _parts(seconds: list[float]) -> Iterator[range]:
    start, taken = 0, 0.0
    for index, each in enumerate(seconds):
        if taken >= _PART_SECONDS:
            yield range(start, index)
            start, taken = index, 0.0
        taken += each
    yield range(start, len(seconds))


class _Calls:
    def __init__(self, trial: "Trial", check: Cases, key: Key) -> None:
        self._trial, self._check, self._key = trial, check, key
        self._factor = check.reference_factor
        """It grows where the machine is found to be slower than when the reference was timed."""

    @property
    def _limits(self) -> Limits:
        check, key, own = self._check, self._key, self._trial.limits
        each, factor = own.cpu_seconds, self._factor
        summed = math.fsum(max(each, factor * seconds) for seconds in key.seconds)
        most = check.total_seconds or max(_ALL_CALLS_SECONDS, each, factor * key.total_seconds)
        seconds = round(min(summed, most) + _LOADING_SECONDS, 1)
        return replace(own, cpu_seconds=seconds, wall_seconds=own.backstop_seconds)

    def all_of_them(self) -> CheckResult:
        count = len(self._key.seconds)
        result, seconds, _ = self.run(range(count))
        latest = result
        # A call that ends the process hides those after it, so they get a new one.
        while latest.status in ("timeout", "crash") and latest.failed_inputs:
            start = latest.failed_inputs[-1] + 1
            if start == count or seconds > self._limits.cpu_seconds:
                break
            latest, more, _ = self.run(range(start, count))
            failed = result.failed_inputs + latest.failed_inputs
            result, seconds = replace(result, failed_inputs=failed), seconds + more
        return result

    def in_parts(self, parts: list[range]) -> CheckResult:
        """Workers that have nothing else to do take a part each. The first failure decides."""
        from concurrent.futures import ThreadPoolExecutor

        spent = 0.0
        threads = ThreadPoolExecutor(len(parts))
        try:
            while True:
                now = parts[: 1 + self._trial.spare_workers()]
                parts = parts[len(now) :]
                for part, (result, seconds, _) in zip(now, threads.map(self.run, now), strict=True):
                    spent += seconds
                    if result.status != "error" and spent > self._limits.cpu_seconds:
                        return self._out_of_time(result, part)
                    if result.status != "pass":
                        return result
                if not parts:
                    return result
        finally:
            threads.shutdown(wait=False)

    def run(self, inputs: range) -> _Ran:
        ran = self._once(inputs)
        if ran.slow_call is not None and self._is_in_doubt(ran.slow_call):
            return self._once(inputs)
        return ran

    def _is_in_doubt(self, index: int) -> bool:
        """A limit that rests on the reference's time compares two moments, days apart perhaps.

        A shared processor's speed can halve between them, so the reference is timed again.
        """
        check, floor = self._check, self._trial.limits.cpu_seconds
        then = self._key.seconds[index]
        if check.reference and check.reference_factor * then * _SLOWEST_PACE > floor:
            now = seconds_now(check, self._key, index, self._trial.sandbox)
            pace = min(now / then, _SLOWEST_PACE)
            self._factor = max(self._factor, check.reference_factor * pace)
        return self._factor * then > floor

    def _once(self, inputs: range) -> _Ran:
        trial, key, limits = self._trial, self._key, self._limits
        check = replace(self._check, reference_factor=self._factor)
        described = programs.describe_cases(check, with_inputs=False)
        span = (inputs.start, inputs.stop, trial.every_input)
        payload = (described, key.inputs, key.expected, trial.limits.cpu_seconds, *span)
        job = Job(
            candidate=programs.candidate(trial.tree, trial.main_file, limits, key.inputs),
            examiner=programs.examiner("cases", payload, limits),
        )
        executions = trial.sandbox.run(job)
        used = executions["candidate"]
        slept = limits.backstop_seconds if used.limit_hit == "wall" else 0
        result = judge(check.name, executions, limits)
        slow = result.status == "timeout" and result.failed_inputs and ended_by_a_calls_limit(used)
        return _Ran(result, used.cpu_seconds + slept, result.failed_inputs[-1] if slow else None)

    def _out_of_time(self, result: CheckResult, part: range) -> CheckResult:
        status, what = describe_limit("cpu", self._limits)
        return CheckResult(
            name=result.name,
            status=status,
            detail=f"the answer {what}",
            failed_inputs=result.failed_inputs or (part[-1],),
            limit_hit="cpu",
        )
