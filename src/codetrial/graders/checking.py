"""Runs one check on one answer."""

import dataclasses
import importlib
from collections.abc import Callable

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
from codetrial.graders.verdicts import judge
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Sandbox

_MODULES = {
    Calls: "calls",
    Cases: "cases",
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
    spare_workers: Callable[[], int] = int
    """How many have nothing to do just now."""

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
