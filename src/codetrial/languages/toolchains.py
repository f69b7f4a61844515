"""Builds and starts programs in any language, inside the sandbox.

    built = build(sandbox, "rust", source)
    if isinstance(built, Unbuilt):
        ...  # built.message is the compiler's
    execution = sandbox.run(built.job(limits, stdin=b"1 2\\n"))["candidate"]

A build is a job of its own, with its own limits, so it costs a program none of its time.
"""

import glob
import marshal
import os
import re
import signal
import threading
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import cast

import msgspec

from codetrial.core.environments import Environment
from codetrial.core.errors import SandboxError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record, Tree
from codetrial.languages.base import HEAP, STACK, Language, Missing, Recipe, Toolchain
from codetrial.languages.names import LANGUAGES
from codetrial.languages.warm import compile_warm
from codetrial.sandbox.jobs import Execution, Job, Program, Sandbox
from codetrial.sandbox.view import View

BUILD_LIMITS = Limits(cpu_seconds=60, processes=512, output_bytes=4096)
LONGEST_SOURCE = 1_000_000
LARGEST_BUILD = 64 * MEBIBYTE
_WARM_LIMITS = msgspec.structs.replace(BUILD_LIMITS, wall_seconds=1e9)
_HERE = Path(__file__).parent
_UNUSED_BYTES = 1024 * MEBIBYTE
"""Contestants ask for stacks and arrays as large as the limit, and judges count what they touch."""
_MESSAGE_LINES, _MESSAGE_WIDTH = 20, 300
_OUT_OF_MEMORY = re.compile(
    r"std::bad_alloc|java\.lang\.OutOfMemoryError|out of memory|memory allocation of \d+ bytes"
    r"|Array buffer allocation failed|insufficient memory for the Java|Fatal process OOM"
    r"|cannot allocate memory",
    re.IGNORECASE,
)
_locating = threading.RLock()


class Unbuilt(Record):
    message: str
    limit_hit: str | None = None


TOO_LONG = Unbuilt(message=f"the answer has more than {LONGEST_SOURCE:,} characters")


class Built(Record):
    language: str
    files: dict[str, bytes]
    command: tuple[str, ...]

    def program(self, limits: Limits, stdin: bytes | None = b"") -> Program:
        """`stdin` arrives as a real file. With None, descriptor 0 is the link to an examiner."""
        found, megabytes = toolchain(self.language), limits.memory_bytes // MEBIBYTE
        heap, stack = megabytes * 5 // 8, min(max(megabytes // 64, 1), 56)
        command = [p.replace(HEAP, str(heap)).replace(STACK, str(stack)) for p in self.command]
        # Contest programs recurse a million calls deep, and judges give them 256 MB for it.
        deep = None if stdin is None else max(limits.memory_bytes // 16, 64 * MEBIBYTE)
        stack_bytes = (stack + 1) * MEBIBYTE if found.has_threads else deep
        payload = (self.files, command, found.variables, stdin, stack_bytes)
        room = limits.memory_bytes + found.reserved_bytes
        limits = msgspec.structs.replace(limits, memory_bytes=room, unused_bytes=_UNUSED_BYTES)
        return _program("launch", payload, limits)

    def job(self, limits: Limits, stdin: bytes = b"") -> Job:
        environment = Environment(language=self.language)
        return Job(candidate=self.program(limits, stdin), environment=environment)


class _Report(Record):
    status: int
    said: str
    sizes: dict[str, int]


def module(language: str) -> Language:
    if language not in LANGUAGES or language == "python":
        known = ", ".join(name for name in LANGUAGES if name != "python")
        raise Missing(f"there is no toolchain for {language!r}. Choose from: {known}")
    return cast(Language, import_module(f"codetrial.languages.{language}"))


def toolchain(language: str) -> Toolchain:
    """Raises Missing, which says how to install it."""
    found = module(language)
    try:
        with _locating:
            return found.locate()
    except Missing as error:
        naming = LANGUAGES[language]
        raise Missing(f"{naming.title} is not installed: {error}. Fix: {naming.install}.") from None


def require(language: str, libraries: Iterable[str] = ()) -> None:
    toolchain(language)
    for name in libraries:
        library, title = module(language).LIBRARIES[name], LANGUAGES[language].title
        try:
            if not library.present():
                raise Missing("it is not installed")
            library.prepare()
        except Missing as error:
            raise Missing(
                f"the tasks need the {title} library {name}, but {error}. Fix: {library.install}."
            ) from None


def extend_view(view: View, language: str) -> View:
    found = toolchain(language)
    paths = [path for path in (*found.readable, found.cache) if os.path.exists(path)]
    packages = [each for p in paths for each in glob.glob(f"{glob.escape(p)}/python*/*-packages")]
    return msgspec.structs.replace(
        view,
        readable=tuple(dict.fromkeys([*view.readable, *paths])),
        hidden=(*view.hidden, *map(os.path.realpath, packages)),
        runtimes=view.runtimes | {"languages": str(_HERE / "runtime")},
        # They are for Python answers, and would make every fork slower.
        preload=(),
    )


def build(sandbox: Sandbox, language: str, source: str) -> Built | Unbuilt:
    """A main program, in any language but Python. Raises SandboxError where the fault is ours."""
    toolchain(language)
    if len(source) > LONGEST_SOURCE:
        return TOO_LONG
    return make(sandbox, language, module(language).program(source))


def make(sandbox: Sandbox, language: str, recipe: Recipe) -> Built | Unbuilt:
    sources = _encoded(recipe.files)
    if not recipe.steps:
        return Built(language=language, files=sources, command=recipe.command)
    environment, variables = Environment(language=language), toolchain(language).variables
    report = None
    if recipe.warm:
        compiler = _program("warm", (recipe.warm, variables), _WARM_LIMITS)
        report = compile_warm(sandbox, environment, compiler, (sources, recipe.steps[0]))
    if report is None:
        compiler = _program("build", (sources, recipe.steps, variables), BUILD_LIMITS)
        execution = sandbox.run(Job(candidate=compiler, environment=environment))["candidate"]
        if execution.limit_hit or execution.exit_status == -signal.SIGXCPU:
            return _stopped(execution.limit_hit or "cpu")
        if not (report := execution.report):
            raise SandboxError(f"the compiler cannot be started: {execution.last_error_line}")
    return _unpacked(report, language, recipe)


def ran_out_of_memory(execution: Execution, said: str = "") -> bool:
    """The limit makes an allocation fail, and then each runtime dies with words of its own."""
    words = said + execution.stderr.decode(errors="replace")
    return execution.limit_hit == "memory" or bool(_OUT_OF_MEMORY.search(words))


def _encoded(files: Tree) -> dict[str, bytes]:
    return {name: text.encode(errors="replace") for name, text in files.items()}


def _program(runner: str, payload: object, limits: Limits) -> Program:
    return Program(runner=f"languages.{runner}", payload=marshal.dumps(payload), limits=limits)  # type: ignore[arg-type]


def _stopped(limit: str) -> Unbuilt:
    return Unbuilt(message=f"the compiler met its {limit} limit", limit_hit=limit)


def _unpacked(report: bytes, language: str, recipe: Recipe) -> Built | Unbuilt:
    head, _, data = report.partition(b"\n")
    read = msgspec.json.decode(head, type=_Report)
    if read.status in (-signal.SIGXCPU, -signal.SIGKILL):
        # The kernel stopped one of the steps, and not the job.
        return _stopped("cpu" if read.status == -signal.SIGXCPU else "memory")
    if read.status:
        return Unbuilt(message=_shortened(read.said) or f"the compiler ended with {read.status}")
    if sum(read.sizes.values()) > LARGEST_BUILD:
        return Unbuilt(message=f"the built program is larger than {LARGEST_BUILD // MEBIBYTE} MB")
    files, start = {}, 0
    for name, size in read.sizes.items():
        files[name], start = data[start : start + size], start + size
    return Built(language=language, files=files, command=recipe.command)


def _shortened(said: str) -> str:
    """From the first error on, since what leads up to it is where our own files come in."""
    lines = [line[:_MESSAGE_WIDTH] for line in said.strip().splitlines()]
    first = next((n for n, line in enumerate(lines) if re.search(r"\berror[:\[]", line)), 0)
    first = 0 if "collect2" in "".join(lines[first : first + 1]) else first
    return "\n".join(lines[first : first + _MESSAGE_LINES])
