"""Makes each recorded call again, alone in a new process, and tells how it ends.

The hash seed and the time zone differ from a grader's, so a result that hangs on either is found.
"""

from __future__ import annotations

import builtins
import contextlib
import functools
import importlib
import marshal
import os
import re
import subprocess
import sys
import traceback
import types
from typing import Any

from .. import checkout
from ..chain.inputs import evaluate_arguments
from ..project.copies import TooSlow, deadline, describe, tell
from .lambdas import Unwritable
from .recording import enter
from .text import Writer

_REPORT = 3
_CALL_SECONDS, _IMPORT_SECONDS = 1.0, 30.0
_ELSEWHERE = {"PYTHONHASHSEED": "1", "TZ": "XYZ-5:45"}
_OUTSIDE = {
    "the clock": r"time\.(time|monotonic|perf_counter|process_time|sleep).*|.*\.(now|utcnow|today)",
    "randomness": r".*Random\.(random|getrandbits)|posix\.urandom",
    "the host": r"posix\.(?!fspath|_path).*|_?io\.open|_socket\.get.*",
}
_HARMLESS = ("importlib", "logging", "warnings", "linecache", "zoneinfo", deadline.__module__)
"""They look at the clock or the disk, and what they find does not reach a result."""


def main(payload: bytes, private: str) -> bytes:
    """A new hash seed takes a new interpreter, which has our code only if it is written out."""
    checkout.write(marshal.loads(payload)["runtime"], "_codetrial")
    start = "from _codetrial.tracing.replay import replay_all; replay_all()"
    command = [sys.executable, "-s", "-c", start]
    variables = {**os.environ, **_ELSEWHERE}
    done = subprocess.run(command, input=payload, env=variables, pass_fds=[_REPORT], check=False)
    os._exit(bool(done.returncode))


def replay_all() -> None:
    job = marshal.loads(sys.stdin.buffer.read())
    root = enter(job["layout"])
    for number, call in job["calls"]:
        try:
            with deadline(_IMPORT_SECONDS):
                function, names = _prepare(call, job["modules"])
        except BaseException as error:
            tell(number=number, fault=f"it cannot be imported alone: {describe(error)}")
            continue
        if not (child := os.fork()):
            try:
                tell(number=number, **_replay(function, call["arguments"], names, root))
            finally:
                os._exit(0)
        os.waitpid(child, 0)


def _prepare(call: dict[str, Any], modules: dict[str, str]) -> tuple[Any, dict[str, Any]]:
    def find(path: str, name: str) -> Any:
        return getattr(importlib.import_module(modules[path]), name)

    names = {name.partition(".")[0]: __import__(name) for name in call["imports"]}
    names.update((name, find(path, name)) for path, name in call["needs"])
    return find(call["path"], call["name"]), names


def _replay(function: Any, text: str, names: dict[str, Any], root: str) -> dict[str, Any]:
    writer = Writer(root, result=True, reading=True)
    touched: list[str] = []
    try:
        with deadline(_CALL_SECONDS):
            positional, named = evaluate_arguments(text, names)
            before = _state(positional, Writer(root, result=True))
            sys.setprofile(lambda frame, event, called: _watch(frame, event, called, touched))
            try:
                found: dict[str, Any] = {"returns": writer.outcome(function(*positional, **named))}
            except (Unwritable, RecursionError, MemoryError):
                raise
            except Exception as error:
                kinds = type(error).__mro__[:-3]
                found = {"raises": list(map(_title, kinds)), "place": _place(error)}
            finally:
                sys.setprofile(None)
    except Unwritable as what:
        return {"fault": f"its results cannot be written down: {what}"}
    except (TooSlow, RecursionError, MemoryError):
        return {"fault": "its calls take too long"}
    # A function that returns something is not also held to what it does to its arguments.
    if found.get("returns") == "None" and before:
        after = _state(positional, writer)
        found["after"] = after if after != before else ""
    found.update(take=writer.take, imports=sorted(writer.imports), needs=sorted(writer.needs))
    return {**found, "touches": touched[0] if touched else ""}


def _title(kind: type) -> str:
    """A grader takes a bare name that is built in for that very class."""
    hides = getattr(builtins, kind.__name__, kind) is not kind
    return f"{kind.__module__}.{kind.__name__}" if hides else kind.__name__


def _place(error: Exception) -> str:
    frame, line = list(traceback.walk_tb(error.__traceback__))[-1]
    return f"{frame.f_code.co_name}:{line}"


def _state(positional: tuple[Any, ...], writer: Writer) -> str:
    with contextlib.suppress(Exception):
        return writer.write(positional)
    return ""


def _watch(frame: types.FrameType, event: str, called: Any, touched: list[str]) -> None:
    if event == "c_call":
        kind = _kind_of(called.__module__, called.__qualname__)
    else:
        kind = "the host" * (frame.f_globals.get("__name__") == "os" and "key" in frame.f_locals)
    caller: types.FrameType | None = frame
    while kind and caller:
        if str(caller.f_globals.get("__name__")).startswith(_HARMLESS):
            return
        caller = caller.f_back
    touched += [kind] * bool(kind)


@functools.cache
def _kind_of(module: str | None, name: str) -> str:
    return next((k for k, sign in _OUTSIDE.items() if re.fullmatch(sign, f"{module}.{name}")), "")
