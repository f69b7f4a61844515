"""Traces a running answer for a moment, to see whether a `while` loop goes round in a circle.

A loop that can see only plain data, and comes back to its head with all of that as it was, will
do so for ever. The iterators of a `for` cannot be read, so a loop is compared with itself only at
its head, where none of its own is open, and only while it has not been left.
"""

from __future__ import annotations

import ast
import sys
from collections import Counter
from collections.abc import Callable
from types import FrameType
from typing import Any

from .states import Reader, Unknowable, is_function

_DEEPEST = 30
_REPEATS = 12
"""Twice is the proof. The rest guard against state that Python keeps out of sight."""
_INLINED = (ast.ListComp, ast.SetComp, ast.DictComp)


class _Loop:
    def __init__(self, node: ast.While) -> None:
        self.node = node
        self.lines = range(node.lineno, (node.body[-1].end_lineno or 0) + 1)
        self.seen: Counter[object] = Counter()


class _Emptier:
    """Python 3.11 gives a copy of a frame's variables, which would keep their old values alive.

    It writes the copy back when a trace function returns, so that cannot empty it. Next it replaces
    the frame's `f_trace`, which is the moment.
    """

    def __init__(self, copy: dict[str, Any]) -> None:
        self._copy = copy

    def __del__(self) -> None:
        self._copy.clear()


def follow(
    frame: FrameType | None,
    sources: dict[str, str],
    is_alone: Callable[[], bool],
    end: Callable[[], None],
) -> None:
    reader = Reader(sources)
    loops: dict[FrameType, list[_Loop]] = {}
    frames: list[FrameType] = []
    while frame and frame.f_code.co_filename in sources and len(frames) < _DEEPEST:
        frames.append(frame)
        if found := _loops_around(frame, reader):
            loops[frame] = found
        frame = frame.f_back

    def goes_on(frame: FrameType, loop: _Loop) -> bool:
        # The round that we broke into may have started a thread. No later one can.
        if not loop.seen and not is_alone():
            return False
        try:
            state = frame.f_lasti, reader.state(frame, loop.node, _variables(frame))
        except Unknowable:
            return False
        loop.seen[state] += 1
        if loop.seen[state] == _REPEATS:
            end()
        return True

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        try:
            reader.spend(1)
            inside = [loop for loop in loops.pop(frame, ()) if frame.f_lineno in loop.lines]
            at_head = inside and event == "line" and frame.f_lineno == inside[-1].node.lineno
            if at_head and not goes_on(frame, inside[-1]):
                inside.pop()
            # A generator that yields has left its loop too.
            if inside and event != "return":
                loops[frame] = inside
        except Exception:
            loops.clear()
        if not loops and sys.gettrace() is trace:
            sys.settrace(None)
        return trace

    if loops:
        # Every frame counts toward the effort, since tracing slows them all.
        for each in frames:
            each.f_trace = trace
        sys.settrace(trace)


def _loops_around(frame: FrameType, reader: Reader) -> list[_Loop]:
    """The innermost comes last."""
    code = frame.f_code
    # A lambda or a generator expression may share a line with a loop that is not its own.
    if code.co_name != "<module>" and (code.co_name.startswith("<") or not is_function(frame)):
        return []
    loops = (_Loop(node) for node in reader.nodes(code) if isinstance(node, ast.While))
    around = (loop for loop in loops if (frame.f_lineno or 0) in loop.lines)
    return [loop for loop in around if _may_be_read(frame, loop.node, reader)]


def _has_a_head(loop: ast.While) -> bool:
    """Whether Python reaches its first line only with no expression half worked out."""
    parts: list[ast.expr | ast.stmt] = [loop.test, *loop.body]
    first = [part for part in parts if part.lineno == loop.lineno]
    return bool(first) and not any(
        part.end_lineno != loop.lineno or any(isinstance(n, _INLINED) for n in ast.walk(part))
        for part in first
    )


def _may_be_read(frame: FrameType, loop: ast.While, reader: Reader) -> bool:
    """Going by its text and the globals that it names, which spares most answers the tracing."""
    try:
        reader.state(frame, loop, {})
    except Unknowable:
        return False
    return _has_a_head(loop)


def _variables(frame: FrameType) -> dict[str, Any]:
    """Only for a trace function that has this frame's event, and only once for each."""
    values = frame.f_locals if is_function(frame) else {}
    if type(values) is dict:
        frame.f_trace = _Emptier(values)  # type: ignore[assignment]
    return values
