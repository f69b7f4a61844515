"""Turns what the sandbox measured, and what the examiner reported, into one check's result."""

import signal
from typing import Literal

import msgspec

from codetrial.core.attempts import CheckResult, Grade, Status
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.sandbox.jobs import Execution

# Linux's, since a driver on Windows has no names for them.
_SIGXCPU, _SIGVTALRM, _SIGPROF = 24, 26, 27


class _Report(Record):
    status: Literal["pass", "fail", "compile_error", "memory", "closed", "error"]
    detail: str = ""
    message: str | None = None
    failed: tuple[int, ...] = ()


def judge(name: str, executions: dict[str, Execution], limits: Limits) -> CheckResult:
    """A pass takes the examiner's word, and a candidate that kept within its limits."""
    examiner, candidate = executions["examiner"], executions.get("candidate")
    report = _read(examiner)
    status, detail = _decide(report, examiner, candidate, limits)
    if report is None:
        return CheckResult(name=name, status=status, detail=detail)
    return CheckResult(
        name=name,
        status=status,
        detail=detail,
        message=report.message,
        failed_inputs=report.failed,
        limit_hit=candidate.limit_hit if candidate else None,
    )


def result_of_turn(name: str, grade: Grade) -> CheckResult:
    """It keeps a limit that was met, which decides whether the whole may be cached."""
    limit = next((check.limit_hit for check in grade.checks if check.limit_hit), None)
    status = grade.status or "pass"
    return CheckResult(name=name, status=status, detail=grade.detail, limit_hit=limit)


def _read(examiner: Execution) -> _Report | None:
    try:
        return msgspec.json.decode(examiner.report, type=_Report)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return None


def _decide(
    report: _Report | None, examiner: Execution, candidate: Execution | None, limits: Limits
) -> tuple[Status, str]:
    if report and report.status not in ("pass", "closed"):
        return report.status, report.detail
    doing = (report.detail if report else "") or "the answer"
    for execution in (candidate, examiner):
        if execution and execution.limit_hit:
            status, what = describe_limit(execution.limit_hit, limits)
            return status, f"{doing} {what}"
    if report and report.status == "pass":
        return "pass", ""
    if report or candidate is None:
        return _ended_early(doing, (candidate or examiner).exit_status)
    if examiner.exit_status is None or examiner.exit_status == -signal.SIGSEGV:
        # We stopped it because the candidate was gone, or a value of the candidate's felled it.
        return _ended_early(doing, candidate.exit_status)
    said = examiner.last_error_line
    return "error", f"the examiner died ({said or f'exit status {examiner.exit_status}'})"


def describe_limit(kind: str, limits: Limits) -> tuple[Status, str]:
    words: dict[str, tuple[Status, str]] = {
        "cpu": ("timeout", f"used more than {limits.cpu_seconds:g} s of CPU time"),
        "wall": ("timeout", f"slept or waited for more than {limits.backstop_seconds:g} s"),
        "memory": ("memory", f"used more than {limits.memory_bytes // MEBIBYTE} MB of memory"),
        "disk": ("output_limit", f"wrote more than {limits.disk_bytes // MEBIBYTE} MB to disk"),
        "processes": ("crash", f"started more than {limits.processes} processes and threads"),
    }
    return words[kind]


def ended_by_a_calls_limit(execution: Execution) -> bool:
    return execution.exit_status == -_SIGPROF


def _ended_early(doing: str, exit_status: int | None) -> tuple[Status, str]:
    if exit_status == -_SIGVTALRM:
        return "timeout", f"{doing} never ends: its loop keeps coming back to the same state"
    if exit_status in (-_SIGPROF, -_SIGXCPU):
        return "timeout", f"{doing} used more CPU time than one call may"
    if exit_status is not None and exit_status < 0:
        return "crash", f"{doing} died of signal {-exit_status} ({signal.strsignal(-exit_status)})"
    return "crash", f"{doing} ended or broke off its process before the tests were over"
