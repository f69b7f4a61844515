"""Contest problems that ask for a function: one call for each test, judged in the driver."""

import json
import re
from typing import Any, Literal

import msgspec
from msgspec.structs import replace

from codetrial.core.attempts import Status
from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.core.records import Record
from codetrial.graders.checking import Trial
from codetrial.graders.outputs import same_value
from codetrial.graders.verdicts import describe_limit
from codetrial.languages.python import programs
from codetrial.languages.python.runtime.link.calls import shorten, show_difference
from codetrial.sandbox.jobs import Job

_LEAST_RESULT_BYTES = 1 << 20
_DIGITS_AT_ONCE = 4000


class _Report(Record):
    """The answer's process writes it, so it can give a result but never a verdict of pass."""

    status: Literal["returned", "fail", "memory", "compile_error"]
    detail: str


def attempt_call(trial: Trial, check: Stdio, test: StdioTest) -> tuple[Status, str]:
    limits = replace(trial.limits, output_bytes=0)
    function = check.function
    # As in the APPS harness, any function may come as a method of LeetCode's class.
    if "." not in function and "class Solution" in trial.tree.get(trial.main_file, ""):
        function = f"Solution.{function}"
    payload = (
        trial.tree, trial.main_file, function, test.arguments, check.prelude, test.input.encode(),
    )  # fmt: skip
    ran = trial.sandbox.run(Job(candidate=programs.program("one_call", payload, limits)))
    execution = ran["candidate"]
    call = f"{check.function.rpartition('.')[2]}({shorten(test.arguments[1:-1])})"
    if execution.limit_hit:
        status, what = describe_limit(execution.limit_hit, limits)
        return status, f"{call} {what}"
    if len(execution.report) > _LEAST_RESULT_BYTES + 16 * max(map(len, test.outputs)):
        return "fail", f"{call} returned far more than was expected"
    try:
        report = msgspec.json.decode(execution.report, type=_Report)
        actual = _read(report.detail) if report.status == "returned" else None
    except (ValueError, RecursionError):
        return "crash", f"{call} ended or broke off its process before it returned"
    if report.status == "compile_error":
        return report.status, shorten(report.detail, 600)
    if report.status != "returned":
        return report.status, f"{call} {shorten(report.detail, 600)}"
    expected = [_read(output) for output in test.outputs]
    if any(same_value(actual, each, check.tolerance) for each in expected):
        return "pass", ""
    return "fail", f"{call} {show_difference(actual, expected[0])}"


def _read(text: str) -> Any:
    long_digits = re.search(rf"(?<!\d)\d{{{_DIGITS_AT_ONCE}}}", text)
    return json.loads(text, parse_int=_integer if long_digits else int)


def _integer(digits: str) -> int:
    """`int` refuses more than 4,300 digits."""
    if digits.startswith("-"):
        return -_integer(digits[1:])
    if len(digits) <= _DIGITS_AT_ONCE:
        return int(digits)
    half = len(digits) // 2
    return int(_integer(digits[:-half]) * 10**half + _integer(digits[-half:]))
