"""Runs an answer as `python solution.py < input` would, without paying to start Python.

The report is written before any of the answer runs: it is empty, or says why it does not compile.
"""

from __future__ import annotations

import _thread
import builtins
import ctypes
import io
import marshal
import os
import random
import resource
import sys
import threading
import traceback
import types

from .loading import Answer, DoesNotCompile, write_files
from .standard_input import CHANNEL, connect

_OWN_FRAMES = 20
_setrlimit = resource.setrlimit


def main(payload: bytes, private: str) -> bytes:
    files, main_file, arguments, given = marshal.loads(payload)
    prepare(given)
    try:
        code = compile_answer(files, main_file)
    except DoesNotCompile as error:
        return str(error).encode(errors="replace")
    os.close(CHANNEL)
    sys.argv[:] = [main_file, *arguments]
    threading.excepthook = _thread_raised
    status = _run(code)
    # Python's own exit waits for threads, runs exit handlers and destructors, and flushes files.
    ctypes.pythonapi.Py_Exit(status)
    raise AssertionError


def prepare(given: bytes) -> None:
    connect(given)
    sys.stdin = sys.__stdin__ = _stream(0, "r", "surrogateescape")  # type: ignore[misc]
    sys.stdout = sys.__stdout__ = _stream(1, "w", "surrogateescape")  # type: ignore[misc]
    sys.stderr = sys.__stderr__ = _stream(2, "w", "backslashreplace")  # type: ignore[misc]
    sys.dont_write_bytecode = True
    sys.setrecursionlimit(sys.getrecursionlimit() + _OWN_FRAMES)
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    # The same answer must get the same verdict every time.
    random.seed(0)
    resource.setrlimit = _set_limit
    threading.stack_size = _stack_size


def _set_limit(kind: int, limits: tuple[int, int]) -> None:
    """Contestants ask for an endless stack, which the sandbox would refuse. It is deep already."""
    if kind != resource.RLIMIT_STACK:
        _setrlimit(kind, limits)


def _stack_size(size: int = 0) -> int:
    """Contestants ask for more than they use, and here all of it would count as memory."""
    memory = resource.getrlimit(resource.RLIMIT_DATA)[0]
    return _thread.stack_size(size if memory < 0 else min(size, memory // 4))


def _thread_raised(failure: threading.ExceptHookArgs) -> None:
    """Contestants run `main` in a thread, where Python lets a crash end with status 0."""
    error, thread = failure.exc_value, failure.thread
    if error is not None and not isinstance(error, SystemExit):
        show_error(error)
        if thread and not thread.daemon:
            os._exit(1)


def compile_answer(files: dict[str, str], main_file: str) -> types.CodeType:
    write_files(files, os.getcwd())
    sys.path.append(os.getcwd())
    return Answer(files, main_file).compile()


def _stream(descriptor: int, mode: str, errors: str) -> io.TextIOWrapper:
    buffering = 1 if descriptor == 2 else -1
    return open(descriptor, mode, buffering, "utf-8", errors, "\n", closefd=False)  # type: ignore[return-value]


def _run(code: types.CodeType) -> int:
    """Keeps no reference to the module, whose objects must be free to go at the exit."""
    sys.modules["__main__"] = types.ModuleType("__main__")
    vars(sys.modules["__main__"]).update(__file__=code.co_filename, __builtins__=builtins)
    try:
        exec(code, vars(sys.modules["__main__"]))
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return (ending.code or 0) % 256
        os.write(2, f"{ending.code}\n".encode(errors="replace"))
        return 1
    except BaseException as error:
        show_error(error)
        return 1
    return 0


def show_error(error: BaseException) -> None:
    frames = error.__traceback__
    lines = traceback.format_exception(type(error), error, frames and frames.tb_next, limit=-20)
    with open(2, "w", encoding="utf-8", errors="backslashreplace", closefd=False) as errors:
        errors.writelines(lines)
