"""Runs tests that are built into one program with the answer."""

import functools
import re
import signal
import threading
import weakref
from collections.abc import Iterable

from msgspec.structs import replace

from codetrial.core.attempts import CheckResult, Status
from codetrial.core.checks import Harness
from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import Limits
from codetrial.graders.checking import Trial
from codetrial.graders.verdicts import describe_limit
from codetrial.languages import toolchains
from codetrial.languages.base import Refused
from codetrial.languages.extraction import without_cut_off_demonstration
from codetrial.languages.lexing import closed
from codetrial.languages.names import LANGUAGES
from codetrial.languages.runtime.witness import PROVED, UNPROVED
from codetrial.sandbox.jobs import Execution, Job, Program, Sandbox

_OUTPUT_BYTES = 1 << 16
_LONGEST_DETAIL = 1500
_LINES_OF_A_TEST = 6
_UNPARSED = "\0"
"""Begins what a test program says where it finds, as it starts, that the answer does not parse."""
_PLACE_IN_TESTS = re.compile(r"\b[Tt]ests\.\w+:(\d+)")
_require = functools.cache(toolchains.require)
_proving = threading.Lock()
_proved: "weakref.WeakKeyDictionary[object, set[str]]" = weakref.WeakKeyDictionary()


def run(trial: Trial, check: Harness) -> CheckResult:
    _require(check.language, check.libraries)
    source = trial.tree.get(trial.main_file, "")
    whole = closed(source, check.language) if check.closes_braces else source
    result = _verdict(trial.sandbox, whole, check, trial.limits)
    # A regular expression or an #if can mislead our count of the braces.
    is_doubtful = check.language in ("javascript", "typescript") or "#if" in source
    if _is_refused(result) and whole != source and is_doubtful:
        result = _verdict(trial.sandbox, source, check, trial.limits)
    if _is_refused(result) and check.closes_braces:
        shorter = without_cut_off_demonstration(source, check.language)
        if shorter != source:
            retried = _verdict(trial.sandbox, closed(shorter, check.language), check, trial.limits)
            result = result if _is_refused(retried) else retried
    if result.status != "pass":
        prove(trial.sandbox, [check.language])
    return replace(result, detail=result.detail[:_LONGEST_DETAIL])


def _is_refused(result: CheckResult) -> bool:
    """A compiler that met a limit has said nothing about the source."""
    return result.status == "compile_error" and not result.limit_hit


def prove(sandbox: Sandbox, languages: Iterable[str]) -> None:
    """A toolchain that is broken in the sandbox must not count against the answers."""
    with _proving:
        proved = _proved.setdefault(getattr(sandbox, "router", sandbox), set())
        for language in sorted(set(languages) - proved):
            toolchains.require(language)
            result = _verdict(sandbox, *toolchains.module(language).KNOWN_GOOD, Limits())
            if result.status != "pass":
                title, detail = LANGUAGES[language].title, result.detail
                raise SandboxError(f"a known-good {title} program does not pass here: {detail}")
            proved.add(language)


def _verdict(sandbox: Sandbox, source: str, check: Harness, limits: Limits) -> CheckResult:
    language = check.language
    if len(source) > toolchains.LONGEST_SOURCE:
        return _unbuilt(check, toolchains.TOO_LONG)
    try:
        recipe = toolchains.module(language).tests(source, check)
    except Refused as reason:
        return _unbuilt(check, toolchains.Unbuilt(message=str(reason)))
    built = toolchains.make(sandbox, language, recipe)
    if isinstance(built, toolchains.Unbuilt):
        return _unbuilt(check, built)
    waiting = Limits(wall_seconds=limits.backstop_seconds + 5, output_bytes=4096)
    job = Job(
        candidate=built.program(replace(limits, output_bytes=_OUTPUT_BYTES), stdin=None),
        examiner=Program(runner="languages.witness", payload=b"", limits=waiting),
        environment=Environment(language=language),
    )
    executions = sandbox.run(job)
    status, detail = _decide(executions["candidate"], executions["examiner"], limits)
    detail = _with_the_test(_without_our_names(detail), check)
    return CheckResult(name=check.name, status=status, detail=detail)


def _unbuilt(check: Harness, why: toolchains.Unbuilt) -> CheckResult:
    said = _without_our_names(why.message)
    return CheckResult(
        name=check.name, status="compile_error", detail=said, limit_hit=why.limit_hit
    )


def _decide(program: Execution, witness: Execution, limits: Limits) -> tuple[Status, str]:
    if program.limit_hit:
        status, what = describe_limit(program.limit_hit, limits)
        return status, f"the answer {what}"
    if witness.report == PROVED:
        return "pass", ""
    if not witness.report.startswith(UNPROVED) and witness.exit_status is not None:
        raise SandboxError(f"the examiner died ({witness.last_error_line})")
    said = witness.report[1:].decode(errors="replace").strip()
    if said.startswith(_UNPARSED):
        return "compile_error", said[1:]
    if toolchains.ran_out_of_memory(program, said):
        status, what = describe_limit("memory", limits)
        return status, f"the answer {what}"
    if said:
        return "fail", "\n".join([said, *_go_failures(program)])
    return _ended_early(program)


def _go_failures(program: Execution) -> list[str]:
    """Go's tests tell why on standard output."""
    found = re.search(
        rb"(?m)^ +tests\.go:\d+:[\s\S]*?(?=^\s*(?:---|Test:|tests\.go)|\Z)", program.stdout
    )
    words = " ".join(found[0].decode(errors="replace").split()) if found else ""
    return [re.sub(r"Error Trace: .*?Error: | Diff:$", "", words)] if words else []


def _ended_early(program: Execution) -> tuple[Status, str]:
    errors = program.stderr.decode(errors="replace")
    # As in the other languages, an exception that nothing catches is a failed test.
    if thrown := re.search(r"(?m)^panic: .*|^terminate called after .*(?:\n +what.*)?", errors):
        return "fail", thrown[0]
    if program.exit_status in (-signal.SIGXCPU, -signal.SIGXFSZ):
        kind = "cpu" if program.exit_status == -signal.SIGXCPU else "disk"
        return "timeout" if kind == "cpu" else "output_limit", f"the answer met its {kind} limit"
    first = re.search(r"(?m)^.*(?:fatal error|Assertion|overflow).*", errors)
    words = f": {first[0]}" if first else ""
    if (status := program.exit_status or 0) < 0:
        return "crash", f"the answer died of signal {-status} ({signal.strsignal(-status)}){words}"
    return "crash", f"the answer ended its process before the tests were over{words}"


def _with_the_test(detail: str, check: Harness) -> str:
    place = _PLACE_IN_TESTS.search(detail)
    # Lines of compiled TypeScript are not those of its source.
    if not place or check.language == "typescript":
        return re.sub(r"\nat \w+\.js:\d+", "", detail) if place else detail
    shown = ""
    for line in check.source.split("\n")[int(place[1]) - 1 :][:_LINES_OF_A_TEST]:
        shown += f" {line.strip()}"
        if shown.count("(") <= shown.count(")"):
            break
    return f"{detail}\nThe test:{shown}" if shown.strip() else detail


def _without_our_names(text: str) -> str:
    """They are new for each build, and a verdict's words must repeat."""
    text = re.sub(r"ct[0-9a-f]{12}_own_", "", text)
    return re.sub(r"ct[0-9a-f]{12}(?:_of_the_answer|_tests)?", "main", text)
