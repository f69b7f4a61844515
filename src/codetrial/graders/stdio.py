"""Runs a main program on each test's input. The expected outputs never enter its sandbox."""

import functools
import re
import signal
from collections.abc import Callable

from msgspec.structs import replace

from codetrial.core.attempts import CheckResult, Status
from codetrial.core.checks.stdio import Stdio, StdioTest, expect_decimals
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.graders import checkers, outputs
from codetrial.graders.checking import Trial
from codetrial.graders.verdicts import describe_limit
from codetrial.languages import toolchains
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Execution, Job

_LEAST_OUTPUT_BYTES = 16 * MEBIBYTE
_DETAIL_WIDTH = 300
_JAVA_THREAD_THREW = rb'Exception in thread "[^"\n]*" '
"""It may follow the program's own words on their line."""


def run(trial: Trial, check: Stdio) -> CheckResult:
    if not check.tests:
        return CheckResult(name=check.name, status="error", detail="the task has no tests")
    if not all(test.outputs for test in check.tests):
        return CheckResult(name=check.name, status="error", detail="a test has no expected output")
    if check.function:
        from codetrial.graders.stdio_calls import attempt_call

        return _first_failure(check, lambda test: attempt_call(trial, check, test))
    return _run_program(trial, check)


def _first_failure(check: Stdio, attempt: Callable[[StdioTest], tuple[Status, str]]) -> CheckResult:
    for index, test in enumerate(check.tests):
        status, detail = attempt(test)
        if status == "compile_error":
            return CheckResult(name=check.name, status=status, detail=detail)
        if status != "pass":
            detail = f"test {test.name or f'{index + 1} of {len(check.tests)}'}: {detail}"
            return CheckResult(
                name=check.name, status=status, detail=detail, failed_inputs=(index,)
            )
    return CheckResult(name=check.name, status="pass")


def _run_program(trial: Trial, check: Stdio) -> CheckResult:
    expected = [output for test in check.tests for output in test.outputs]
    room = max(_LEAST_OUTPUT_BYTES, 4 * max(map(len, expected), default=0))
    limits = replace(trial.limits, output_bytes=room)
    reals = check.reals or expect_decimals(check.tests)

    job_for = _prepare(trial, check.language, limits)
    if isinstance(job_for, toolchains.Unbuilt):
        said, limit = job_for.message, job_for.limit_hit
        return CheckResult(name=check.name, status="compile_error", detail=said, limit_hit=limit)
    checkers_limit = None

    def attempt(test: StdioTest) -> tuple[Status, str]:
        nonlocal checkers_limit
        ran = trial.sandbox.run(job_for(test.input.encode()))["candidate"]
        if ran.report and check.language == "python":
            return "compile_error", ran.report.decode(errors="replace")[:600]
        status, detail = _ending(ran, limits, check.language)
        if status == "pass" and not check.checker:
            detail = _difference(check, test, ran.stdout, reals)
        elif status == "pass" and (
            no := checkers.objection(check, test, ran.stdout, trial.sandbox)
        ):
            detail, checkers_limit = no.reason, no.limit_hit
        if not detail:
            return "pass", ""
        given = outputs.quoted(test.input.encode())
        return "fail" if status == "pass" else status, f"given {given}, the program {detail}"

    result = _first_failure(check, attempt)
    if check.checker and result.status == "pass":
        checkers.require_judgement(check, trial.sandbox)
    return replace(result, limit_hit=checkers_limit)


def _prepare(
    trial: Trial, language: str, limits: Limits
) -> Callable[[bytes], Job] | toolchains.Unbuilt:
    """The job for each input, or what the compiler said. One build serves all the tests."""
    if language == "python":
        answer = (trial.tree, trial.main_file, ())
        return lambda given: Job(
            candidate=programs.program("main_program", (*answer, given), limits)
        )
    built = toolchains.build(trial.sandbox, language, trial.tree.get(trial.main_file, ""))
    if isinstance(built, toolchains.Unbuilt):
        return built
    return functools.partial(built.job, limits)


def _difference(check: Stdio, test: StdioTest, output: bytes, reals: bool) -> str:
    found = [
        outputs.difference(output, expected.encode(), check.tolerance, reals=reals)
        for expected in test.outputs
    ]
    return found[0] if all(found) else ""


def _ending(ran: Execution, limits: Limits, language: str) -> tuple[Status, str]:
    """A program that does not end well fails, whatever it printed."""
    if len(ran.stdout) >= limits.output_bytes:
        return "output_limit", f"printed more than {limits.output_bytes // MEBIBYTE} MB"
    if ran.limit_hit:
        return describe_limit(ran.limit_hit, limits)
    # Java ends with status 0 after an exception in any thread but the first.
    thrown = language == "java" and re.search(_JAVA_THREAD_THREW, ran.stderr)
    if ran.exit_status == 0 and not thrown:
        return "pass", ""
    errors = ran.stderr[-(1 << 16) :].decode(errors="replace")
    if re.match(r"\S*MemoryError\b", ran.last_error_line) or toolchains.ran_out_of_memory(ran):
        return describe_limit("memory", limits)
    status = ran.exit_status or -signal.SIGKILL
    how = f"exited with status {status}"
    if ran.exit_status == 0:
        how = "left an exception uncaught"
    elif status < 0:
        how = f"died of signal {-status} ({signal.strsignal(-status)})"
    cause = _cause(errors)[:_DETAIL_WIDTH]
    return "crash", f"{how}: {cause}" if cause else how


def _cause(errors: str) -> str:
    """Python names the error last, and the other languages near the start."""
    lines = [line.strip() for line in errors.strip().split("\n")]
    if places := re.findall(r'(?m)^  File "[^"]*/(solution\.py)", (line \d+)', errors):
        return f"{lines[-1]} ({' '.join(places[-1])})"
    telling = r"^(?:\w*Error\b|Exception in|panic:|fatal error:|what\(\))|panicked at|Assertion"
    for index, line in enumerate(lines):
        if re.search(telling, line):
            return " ".join(lines[index : index + 1 + line.endswith(":")])
    return lines[-1]
