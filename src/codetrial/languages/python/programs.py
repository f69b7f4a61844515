"""The sandbox programs that load and examine Python answers."""

import functools
import marshal
import os
import platform

import msgspec

from codetrial.core.checks import Cases, Pytest, Script
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Tree, content_hash
from codetrial.languages.python.warmth import PRELOAD, RUNTIMES
from codetrial.sandbox.jobs import Job, Program
from codetrial.sandbox.view import View, make_view

PACKAGES = (
    "numpy",
    "tzdata",
    "pytest",
    "_pytest",
    "pluggy",
    "iniconfig",
    "packaging",
    "pygments",
    "py",
    "hypothesis",
    "_hypothesis_globals",
    "sortedcontainers",
)
"""All that an answer or a test can import, besides the standard library."""


def view() -> View:
    return make_view(PACKAGES, RUNTIMES, PRELOAD)


def toolchain() -> str:
    return f"Python {platform.python_version()}"


@functools.cache
def fingerprint() -> str:
    """Changes when the interpreter or one of its packages is installed again."""
    found = view()
    return content_hash([(p, os.stat(p).st_mtime_ns) for p in (found.python, *found.packages)])


def program(runner: str, payload: object, limits: Limits) -> Program:
    return Program(runner=f"python.{runner}", payload=marshal.dumps(payload), limits=limits)  # type: ignore[arg-type]


def candidate(tree: Tree, main_file: str, limits: Limits, inputs: bytes = b"") -> Program:
    # A function is judged by what it returns, so what it prints is dropped at no cost.
    quiet = msgspec.structs.replace(limits, output_bytes=0)
    return program("candidate", (tree, main_file, inputs), quiet)


def examiner(runner: str, payload: object, limits: Limits) -> Program:
    """It gets more than the candidate, so that the candidate meets a limit first."""
    roomy = Limits(
        cpu_seconds=2 * limits.cpu_seconds + 10,
        wall_seconds=limits.backstop_seconds + 5,
        memory_bytes=2 * limits.memory_bytes + 512 * MEBIBYTE,
        processes=2 * limits.processes,
        disk_bytes=limits.disk_bytes,
        output_bytes=4096,
    )
    return program(runner, payload, roomy)


def script_job(check: Script, tree: Tree, main_file: str, limits: Limits) -> Job:
    return Job(
        candidate=candidate(tree, main_file, limits),
        examiner=examiner("script", (check.source, check.helpers, check.takes), limits),
    )


def pytest_job(check: Pytest, tree: Tree, main_file: str, limits: Limits) -> Job:
    payload = {
        "files": check.files,
        "tests": check.tests,
        "marker": check.marker,
        "main_file": main_file,
        "answer_files": list(tree),
        "answer": tree if check.shared_process else None,
    }
    if check.shared_process:
        return Job(examiner=program("pytests", payload, limits))
    return Job(
        candidate=candidate(tree, main_file, limits), examiner=examiner("pytests", payload, limits)
    )


def describe_cases(check: Cases, *, with_inputs: bool) -> dict[str, object]:
    return msgspec.structs.asdict(check) | ({} if with_inputs else {"inputs": ""})
