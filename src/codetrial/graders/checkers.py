"""A task's own program that judges an output, where several are right. It has a job to itself."""

import re
import signal

from codetrial.core.checks.stdio import Stdio, StdioTest
from codetrial.core.errors import SandboxError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job, Sandbox

_FILE = "checker.py"
_LIMITS = Limits(cpu_seconds=30, output_bytes=16 * MEBIBYTE)
_NONSENSE = b"This is no answer.\n"
_DETAIL_WIDTH = 300
_REFUSAL = r"(?i)\W*(?:(?:wa|wrong|incorrect|invalid|fail(?:ed)?|reject(?:ed)?)\b|(?:false|no|0)$)"


class Objection(Record):
    reason: str
    limit_hit: str | None = None
    """The checker's own."""


def objection(check: Stdio, test: StdioTest, output: bytes, sandbox: Sandbox) -> Objection | None:
    """Why the output is wrong. A checker that fails on it rejects it."""
    rejects, said, limit_hit = _ask(check, test, output, sandbox)
    if not rejects and not re.match(_REFUSAL, said):
        return None
    broken, usually, _ = _ask(check, test, test.outputs[0].encode(), sandbox)
    if broken:
        raise SandboxError(f"the task's checker rejects the expected output: {usually}")
    # Some print their verdict and exit with 0. What one says of the expected output is no refusal.
    if not rejects and said.lower() == usually.lower():
        return None
    return Objection(reason=f"printed what the checker rejects: {said}", limit_hit=limit_hit)


def require_judgement(check: Stdio, sandbox: Sandbox) -> None:
    """A checker that rejects nothing would pass every answer."""
    outputs = ((test, output) for output in (_NONSENSE, b"") for test in check.tests)
    if not any(objection(check, test, output, sandbox) for test, output in outputs):
        raise SandboxError(
            "the task's checker accepts any output. It must exit with a status other than 0 "
            "to reject one."
        )


def _ask(
    check: Stdio, test: StdioTest, output: bytes, sandbox: Sandbox
) -> tuple[bool, str, str | None]:
    """Whether the checker ended badly, its last words, and the limit that it met."""
    files = {
        "input.txt": test.input,
        "output.txt": output.decode(errors="replace"),
        "expected.txt": test.outputs[0],
    }
    payload = ({_FILE: check.checker} | files, _FILE, list(files), b"")
    job = Job(candidate=programs.program("main_program", payload, _LIMITS))
    ran = sandbox.run(job)["candidate"]
    if ran.report:
        return True, ran.report.decode(errors="replace"), None
    if limit := "cpu" if ran.exit_status == -signal.SIGXCPU else ran.limit_hit:
        return True, f"it reached its {limit} limit", limit
    if ran.output_dropped:  # Its verdict may have been the last line.
        return True, f"it printed more than {_LIMITS.output_bytes // MEBIBYTE} MB", None
    printed = ran.stdout.decode(errors="replace").strip().rpartition("\n")[2]
    if ran.exit_status == 0:
        return False, (printed or ran.last_error_line)[:_DETAIL_WIDTH], None
    reason = ran.last_error_line or printed or f"exit status {ran.exit_status}"
    return True, reason[:_DETAIL_WIDTH], None
