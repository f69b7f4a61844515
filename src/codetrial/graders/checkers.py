"""A task's own program that judges an output, where several are right. It has a job to itself."""

import re

from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.core.errors import SandboxError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job, Sandbox

_FILE = "checker.py"
_LIMITS = Limits(cpu_seconds=30, output_bytes=16 * MEBIBYTE)
_NONSENSE = b"This is no answer.\n"
_DETAIL_WIDTH = 300
_REFUSAL = r"(?i)\W*(?:(?:wa|wrong|incorrect|invalid|fail(?:ed)?|reject(?:ed)?)\b|(?:false|no|0)$)"


def objection(check: Stdio, test: StdioTest, output: bytes, sandbox: Sandbox) -> str:
    """Why the output is wrong, or nothing. A checker that fails on it rejects it."""
    rejects, said = _ask(check, test, output, sandbox)
    if not rejects and not re.match(_REFUSAL, said):
        return ""
    broken, usually = _ask(check, test, test.outputs[0].encode(), sandbox)
    if broken:
        raise SandboxError(f"the task's checker rejects the expected output: {usually}")
    # Some print their verdict and exit with 0. What one says of the expected output is no refusal.
    if not rejects and said.lower() == usually.lower():
        return ""
    return f"printed what the checker rejects: {said}"


def require_judgement(check: Stdio, sandbox: Sandbox) -> None:
    """A checker that rejects nothing would pass every answer."""
    outputs = ((test, output) for output in (_NONSENSE, b"") for test in check.tests)
    if not any(objection(check, test, output, sandbox) for test, output in outputs):
        raise SandboxError(
            "the task's checker accepts any output. It must exit with a status other than 0 "
            "to reject one."
        )


def _ask(check: Stdio, test: StdioTest, output: bytes, sandbox: Sandbox) -> tuple[bool, str]:
    """Whether the checker ended badly, and its last words."""
    files = {
        "input.txt": test.input,
        "output.txt": output.decode(errors="replace"),
        "expected.txt": test.outputs[0],
    }
    payload = ({_FILE: check.checker} | files, _FILE, list(files), b"")
    job = Job(candidate=programs.program("main_program", payload, _LIMITS))
    ran = sandbox.run(job)["candidate"]
    if ran.report:
        return True, ran.report.decode(errors="replace")
    if ran.limit_hit:
        return True, f"it reached its {ran.limit_hit} limit"
    if ran.output_dropped:  # Its verdict may have been the last line.
        return True, f"it printed more than {_LIMITS.output_bytes // MEBIBYTE} MB"
    printed = ran.stdout.decode(errors="replace").strip().rpartition("\n")[2]
    if ran.exit_status == 0:
        return False, (printed or ran.last_error_line)[:_DETAIL_WIDTH]
    reason = ran.last_error_line or printed or f"exit status {ran.exit_status}"
    return True, reason[:_DETAIL_WIDTH]
