"""Runs one check on one answer."""

import dataclasses
import importlib
import math

import msgspec

from codetrial.core.attempts import CheckResult
from codetrial.core.checks import (
    Calls,
    Cases,
    Check,
    Constraint,
    Harness,
    Pytest,
    Repository,
    Script,
    Stdio,
    Unittest,
)
from codetrial.core.environments import PLAIN, Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.core.records import Tree
from codetrial.graders.expected import Key, key_for
from codetrial.graders.verdicts import judge
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job, Sandbox

_ALL_CALLS_SECONDS = 60.0
_LOADING_SECONDS = 2.0
_MODULES = {
    Calls: "calls",
    Harness: "harness",
    Repository: "repository.grader",
    Stdio: "stdio",
    Unittest: "unittests",
}
"""Each has a `run(trial, check)`, and is imported only for a suite that needs it."""


@dataclasses.dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    """One answer, ready to be checked."""

    sandbox: Sandbox
    tree: Tree
    main_file: str
    limits: Limits
    environment: Environment = PLAIN
    """The one that `sandbox` is within."""
    every_input: bool = False
    reference: Tree | None = None
    """With it, an examiner that the answer trips up is told from one that is broken."""

    def run(self, check: Check) -> CheckResult:
        try:
            return self._run_and_blame(check)
        except SandboxError:
            # A worker that died is replaced, and the fault is seldom there twice.
            try:
                return self._run_and_blame(check)
            except SandboxError as error:
                return CheckResult(name=check.name, status="error", detail=str(error))

    def _run_and_blame(self, check: Check) -> CheckResult:
        """An error counts against nobody, so an answer must not be able to earn one."""
        result = self._run(check)
        if result.status != "error" or not self.reference:
            return result
        if dataclasses.replace(self, tree=self.reference)._run(check).status != "pass":
            return result
        result = self._run(check)
        if result.status != "error":
            return result
        detail = f"the answer keeps the tests from running: {result.detail}"
        return CheckResult(name=check.name, status="crash", detail=detail)

    def _run(self, check: Check) -> CheckResult:
        if isinstance(check, Cases):
            return self.run_cases(check, key_for(check, self.sandbox, self.environment))
        if isinstance(check, Script):
            job = programs.script_job(check, self.tree, self.main_file, self.limits)
        elif isinstance(check, Pytest):
            job = programs.pytest_job(check, self.tree, self.main_file, self.limits)
        elif isinstance(check, Constraint):
            from codetrial.graders.constraints import check_constraint

            return check_constraint(check, self.tree[self.main_file])
        else:
            module = importlib.import_module(f"codetrial.graders.{_MODULES[type(check)]}")
            result: CheckResult = module.run(self, check)
            return result
        return judge(check.name, self.sandbox.run(job), self.limits)

    def run_cases(self, check: Cases, key: Key) -> CheckResult:
        limits = self._limits_for_all_calls(check, key)
        if not self.every_input:
            return self._cases_from(None, check, key, limits)[0]
        result, seconds = self._cases_from(0, check, key, limits)
        latest = result
        # A call that ends the process hides those after it, so they get a new one.
        while latest.status in ("timeout", "crash") and latest.failed_inputs:
            start = latest.failed_inputs[-1] + 1
            if start == len(key.seconds) or seconds > limits.cpu_seconds:
                break
            latest, more = self._cases_from(start, check, key, limits)
            failed = result.failed_inputs + latest.failed_inputs
            result, seconds = msgspec.structs.replace(result, failed_inputs=failed), seconds + more
        return result

    def _cases_from(
        self, start: int | None, check: Cases, key: Key, limits: Limits
    ) -> tuple[CheckResult, float]:
        described = programs.describe_cases(check, with_inputs=False)
        payload = (described, key.inputs, key.expected, self.limits.cpu_seconds, start)
        job = Job(
            candidate=programs.candidate(self.tree, self.main_file, limits, key.inputs),
            examiner=programs.examiner("cases", payload, limits),
        )
        executions = self.sandbox.run(job)
        used = executions["candidate"]
        slept = limits.backstop_seconds if used.limit_hit == "wall" else 0
        return judge(check.name, executions, limits), used.cpu_seconds + slept

    def _limits_for_all_calls(self, check: Cases, key: Key) -> Limits:
        each, factor = self.limits.cpu_seconds, check.reference_factor
        summed = math.fsum(max(each, factor * seconds) for seconds in key.seconds)
        most = check.total_seconds or max(_ALL_CALLS_SECONDS, each, factor * key.total_seconds)
        return msgspec.structs.replace(
            self.limits,
            cpu_seconds=round(min(summed, most) + _LOADING_SECONDS, 1),
            wall_seconds=self.limits.backstop_seconds,
        )
