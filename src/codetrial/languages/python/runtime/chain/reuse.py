"""Finds which earlier functions a step's function really uses. It knows no expected result.

A function is used if it is called, and not just by another of the earlier ones. What it returns
is heeded if the step's outcome changes when that is swapped for an object that refuses all use,
or for None. An exception that it raises is swapped too.
"""

from __future__ import annotations

import ast
import contextlib
import functools
import hashlib
import json
import marshal
import mmap
import os
import random
import signal
import struct
import sys
import time
import types
from collections.abc import Callable
from typing import Any, NamedTuple

from ..standard_input import CHANNEL, connect
from .inputs import define, evaluate_arguments
from .matching import read_out

_FILE, _HOOK = "<answer>", "_watch_earlier"
_DIGEST = 32
_NAP_SECONDS, _AWAKE_SHARE = 0.25, 0.02
_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


class _Refused(BaseException):
    """Not an Exception, so that a fallback in the answer does not hide it."""


def _refuse(*_: Any) -> Any:
    raise _Refused


class _Useless:
    __getattribute__ = __bool__ = __eq__ = __hash__ = __repr__ = __iter__ = _refuse


class _Run(NamedTuple):
    called: set[str]
    outcome: bytes
    """Zeros where it did not finish."""
    seconds: float
    """On a core, or asleep."""


def main(payload: bytes, private: str) -> bytes:
    return json.dumps(_Probe(**marshal.loads(payload)).findings()).encode()


class _Probe:
    def __init__(self, source: str, earlier: list[str], wanted: list[str], **step: Any) -> None:
        self._wanted, self._step = wanted, step
        self._left = step["all_seconds"]
        module = ast.parse(source)
        self._spans = [_watch_definition(module, name) for name in earlier]
        self._code = compile(ast.fix_missing_locations(module), _FILE, "exec", dont_inherit=True)

    def findings(self) -> tuple[dict[str, bool], bool]:
        """The functions that are called, each with whether its result is heeded; and whether
        every run that could show another call came to its end."""
        found: dict[str, bool] = {}
        is_whole = True
        for test in self._step["tests"]:
            if all(found.get(name) for name in self._wanted):
                break
            if self._left <= 0:
                return found, False
            plain = self._run(test, {}, self._step["seconds"])
            is_whole &= any(plain.outcome)
            for name in sorted(plain.called):
                found[name] = found.get(name) or self._is_heeded(name, test, plain)
        return found, is_whole

    def _is_heeded(self, name: str, test: dict[str, Any], plain: _Run) -> bool:
        seconds = min(self._step["seconds"], 3 * plain.seconds + 1)
        for swap in (_Useless(), None):
            if self._left <= 0 or not any(plain.outcome):
                return True  # With nothing to compare, it has the benefit of the doubt.
            if self._run(test, {name: swap}, seconds).outcome != plain.outcome:
                return True
        return False

    def _run(self, test: dict[str, Any], swaps: dict[str, object], seconds: float) -> _Run:
        """In a fork, which leaves its marks in shared memory even if it never ends."""
        with mmap.mmap(-1, _DIGEST + len(self._wanted)) as marks, mmap.mmap(-1, 8) as slept:
            if not (child := os.fork()):
                try:
                    os.close(CHANNEL)
                    _end_after(seconds, slept)
                    marks[:_DIGEST] = self._outcome(test, self._hook(marks, swaps))
                finally:
                    os._exit(0)
            usage = os.wait4(child, 0)[2]
            spent = usage.ru_utime + usage.ru_stime + struct.unpack("d", slept[:])[0]
            self._left -= spent
            called = {name for name, mark in zip(self._wanted, marks[_DIGEST:]) if mark}
            return _Run(called, marks[:_DIGEST], spent)

    def _outcome(self, test: dict[str, Any], hook: Callable[..., Any]) -> bytes:
        output = _redirect(test.get("stdin", ""))
        is_program = "stdin" in test
        module = types.ModuleType("__main__" if is_program else "solution")
        sys.modules[module.__name__] = module
        vars(module)[_HOOK] = hook
        # The wrappers double the depth of a recursive function.
        sys.setrecursionlimit(3 * sys.getrecursionlimit())
        if hasattr(sys, "set_int_max_str_digits"):
            sys.set_int_max_str_digits(0)
        random.seed(0)
        try:
            exec(self._code, vars(module))
            said = _join_threads() if is_program else self._call(module, test)
        except BaseException as error:
            said = repr(error)
        with contextlib.suppress(Exception):
            sys.stdout.flush()
        # A function is judged by what it returns, so printing a result is no use of it.
        printed = os.pread(output, 1 << 24, 0) if is_program else b""
        return hashlib.sha256(said.encode(errors="replace") + printed).digest()

    def _call(self, module: types.ModuleType, test: dict[str, Any]) -> str:
        names = define(test["given"], test["setup"], vars(module))
        arguments, keywords = evaluate_arguments(test["arguments"], names)
        result = getattr(module, self._step["function"])(*arguments, **keywords)
        result = read_out(result, test["take"])
        data = [each for each in arguments if type(each) in (list, dict, set, bytearray)]
        return repr((_plainly(result), data))

    def _hook(self, marks: mmap.mmap, swaps: dict[str, object]) -> Callable[..., Any]:
        def watch(name: str, function: Any) -> Any:
            if name not in self._wanted or not callable(function):
                return function
            place = _DIGEST + self._wanted.index(name)

            @functools.wraps(function)
            def watched(*arguments: Any, **keywords: Any) -> Any:
                is_known = marks[place] and name not in swaps
                if is_known or self._is_from_earlier(sys._getframe(1)):
                    return function(*arguments, **keywords)
                marks[place] = 1
                if name not in swaps:
                    # One call is all that there is to see, and being watched is slow.
                    names = getattr(function, "__globals__", {})
                    if names.get(name) is watched:
                        names[name] = function
                    return function(*arguments, **keywords)
                with contextlib.suppress(Exception):
                    if function(*arguments, **keywords) is None:
                        return None
                return swaps[name]

            return watched

        return lambda name: functools.partial(watch, name)

    def _is_from_earlier(self, frame: types.FrameType | None) -> bool:
        while frame:
            line = frame.f_code.co_firstlineno
            inside = frame.f_code.co_filename == _FILE and frame.f_code.co_name != "<module>"
            if inside and any(line in span for span in self._spans):
                return True
            frame = frame.f_back
        return False


def _end_after(seconds: float, slept: mmap.mmap) -> None:
    """Of computing or of sleep: a swap can end a thread that the answer then waits for."""
    used, asleep = time.process_time(), 0.0

    def look(*_: object) -> None:
        # Code that only waits for a core still gets some, so load is not taken for sleep.
        nonlocal used, asleep
        before, used = used, time.process_time()
        asleep += _NAP_SECONDS * (used - before < _AWAKE_SHARE * _NAP_SECONDS)
        slept[:] = struct.pack("d", asleep)
        if asleep > seconds:
            os._exit(0)

    signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, _NAP_SECONDS, _NAP_SECONDS)
    signal.setitimer(signal.ITIMER_PROF, seconds)


def _watch_definition(module: ast.Module, name: str) -> range:
    """Has the hook wrap the name's definition, and gives that definition's lines."""
    for place in reversed(range(len(module.body))):
        node = module.body[place]
        if isinstance(node, _DEFINITIONS) and node.name == name:
            first = min(each.lineno for each in (node, *node.decorator_list))
            # Innermost, so that what a decorator adds, such as `cache_clear`, stays in reach.
            hook = ast.parse(f"{_HOOK}({name!r})", mode="eval").body
            node.decorator_list.append(_placed(hook, node))
            return range(first, (node.end_lineno or first) + 1)
    for place in reversed(range(len(module.body))):
        node = module.body[place]
        stored = (n for n in ast.walk(node) if isinstance(getattr(n, "ctx", None), ast.Store))
        assigns = isinstance(node, (ast.Assign, ast.AnnAssign)) and node.value is not None
        if assigns and any(getattr(each, "id", "") == name for each in stored):
            wrap = ast.parse(f"{name} = {_HOOK}({name!r})({name})").body[0]
            module.body.insert(place + 1, _placed(wrap, node))
            return range(node.lineno, (node.end_lineno or node.lineno) + 1)
    return range(0)


def _placed(new: Any, beside: ast.stmt) -> Any:
    for node in ast.walk(new):
        ast.copy_location(node, beside)
    return new


def _redirect(given: str) -> int:
    """Gives the descriptor that holds what is printed."""
    connect(given.encode("utf-8", "replace"))
    output = os.open(".output", os.O_RDWR | os.O_CREAT | os.O_TRUNC)
    os.dup2(output, 1)
    sys.stdin = open(0, encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.stdout = open(1, "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    return output


def _join_threads() -> str:
    """Contest programs often run in a thread, for its larger stack."""
    if threading := sys.modules.get("threading"):
        for thread in threading.enumerate():
            if thread is not threading.current_thread() and not thread.daemon:
                thread.join()
    return ""


def _plainly(value: Any) -> Any:
    """`Items` shortens its text, and that of a bare object is only its address."""
    if isinstance(value, dict):
        return _plainly(list(value.items()))
    if isinstance(value, (list, tuple)):
        return [_plainly(item) for item in value]
    is_bare = not any("__repr__" in vars(cls) for cls in type(value).__mro__[:-1])
    return _plainly(getattr(value, "__dict__", {})) if is_bare else value
