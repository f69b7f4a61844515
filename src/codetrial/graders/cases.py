"""Runs calls whose results must match a reference's, in as many processes as that takes."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from msgspec.structs import replace

from codetrial.core.attempts import CheckResult
from codetrial.core.checks import Cases
from codetrial.core.limits import Limits
from codetrial.graders.allowance import Allowance
from codetrial.graders.expected import Key, key_for
from codetrial.graders.verdicts import describe_limit, ended_by_a_calls_limit, judge
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job

if TYPE_CHECKING:
    from codetrial.graders.checking import Trial

_PART_SECONDS = 0.5
"""Of the reference's time. Beside that, one more fork costs nothing."""


class _Ran(NamedTuple):
    result: CheckResult
    seconds: float
    slow_call: int | None
    """The input whose call ran out of its own time."""


def run(trial: "Trial", check: Cases) -> CheckResult:
    return run_with(key_for(check, trial.sandbox, trial.environment), trial, check)


def run_with(key: Key, trial: "Trial", check: Cases) -> CheckResult:
    return _Calls(trial, check, key).judged()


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
        self._allowance = Allowance(check, key, trial.limits, trial.sandbox)

    def judged(self) -> CheckResult:
        result = self._examined()
        ran_out = (result.status, result.limit_hit) == ("timeout", "cpu")
        return self._examined() if ran_out and self._allowance.doubts_total() else result

    def _examined(self) -> CheckResult:
        trial, seconds = self._trial, self._key.seconds
        if trial.every_input:
            return self._all_of_them()
        parts = list(_parts(seconds))
        if len(parts) > 1 and len(trial.tree) == 1:
            from codetrial.languages.python.forgetful import is_forgetful

            if is_forgetful(trial.tree[trial.main_file]):
                return self._in_parts(parts)
        return self._run(range(len(seconds))).result

    @property
    def _limits(self) -> Limits:
        return self._allowance.for_all_calls()

    def _all_of_them(self) -> CheckResult:
        count = len(self._key.seconds)
        result, seconds, _ = self._run(range(count))
        latest = result
        # A call that ends the process hides those after it, so they get a new one.
        while latest.status in ("timeout", "crash") and latest.failed_inputs:
            start = latest.failed_inputs[-1] + 1
            if start == count or seconds > self._limits.cpu_seconds:
                break
            latest, more, _ = self._run(range(start, count))
            failed = result.failed_inputs + latest.failed_inputs
            result, seconds = replace(result, failed_inputs=failed), seconds + more
        return result

    def _in_parts(self, parts: list[range]) -> CheckResult:
        """Workers that have nothing else to do take a part each. The first failure decides."""
        from concurrent.futures import ThreadPoolExecutor

        spent = 0.0
        threads = ThreadPoolExecutor(len(parts))
        try:
            while True:
                now = parts[: 1 + self._trial.spare_workers()]
                parts = parts[len(now) :]
                runs = threads.map(self._run, now)
                for part, (result, seconds, _) in zip(now, runs, strict=True):
                    spent += seconds
                    if result.status != "error" and spent > self._limits.cpu_seconds:
                        return self._out_of_time(result, part)
                    if result.status != "pass":
                        return result
                if not parts:
                    return result
        finally:
            threads.shutdown(wait=False)

    def _run(self, inputs: range) -> _Ran:
        ran = self._once(inputs)
        if ran.slow_call is not None and self._allowance.doubts_call(ran.slow_call):
            ran = self._once(inputs)
        reached = inputs.start
        while ran.result.limit_hit == "wall" and ran.result.status == "timeout":
            before, reached = reached, max(ran.result.failed_inputs, default=reached)
            if reached <= before or not self._allowance.lets_sleep_longer(reached - inputs.start):
                break
            ran = self._once(inputs)
        return ran

    def _once(self, inputs: range) -> _Ran:
        trial, key, limits = self._trial, self._key, self._limits
        check = replace(self._check, reference_factor=self._allowance.factor)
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
