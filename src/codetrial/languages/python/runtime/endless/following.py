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

_EFFORT = 12_000
"""In lines run and values read: some 10 ms."""
_DEEPEST = 30
_REPEATS = 12
"""Twice is the proof. The rest guard against state that Python keeps out of sight."""
_INLINED = (ast.ListComp, ast.SetComp, ast.DictComp)


class _Loop:
    def __init__(self, node: ast.While) -> None:
        self.node = node
        self.lines = range(node.lineno, (node.body[-1].end_lineno or 0) + 1)
        self.seen: Counter[object] = Counter()


def follow(frame: FrameType | None, sources: dict[str, str], end: Callable[[], None]) -> None:
    reader = Reader(sources, _EFFORT)
    loops: dict[FrameType, list[_Loop]] = {}
    frames: list[FrameType] = []
    while frame and frame.f_code.co_filename in sources and len(frames) < _DEEPEST:
        frames.append(frame)
        if found := _loops_around(frame, reader):
            loops[frame] = found
        frame = frame.f_back

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        try:
            reader.spend(1)
            inside = [loop for loop in loops.pop(frame, ()) if frame.f_lineno in loop.lines]
            # A generator that yields has left its loop too.
            if inside and event != "return":
                loops[frame] = inside
                if event == "line" and _has_circled(frame, inside, reader):
                    end()
        except Exception:
            loops.clear()
        if not loops:
            sys.settrace(None)
        return trace if loops else None

    if loops:
        # Every frame counts toward the effort, since tracing slows them all.
        for each in frames:
            each.f_trace = trace
        sys.settrace(trace)


def _loops_around(frame: FrameType, reader: Reader) -> list[_Loop]:
    # A lambda or a generator expression may share a line with a loop that is not its own.
    if is_function(frame) and frame.f_code.co_name.startswith("<"):
        return []
    nodes = ast.walk(reader.tree(frame.f_code.co_filename))
    loops = (_Loop(node) for node in nodes if isinstance(node, ast.While) and _has_a_head(node))
    return [
        loop for loop in loops if frame.f_lineno in loop.lines and _is_readable(frame, loop, reader)
    ]


def _has_a_head(loop: ast.While) -> bool:
    """Whether Python reaches its first line only with no expression half worked out."""
    parts: list[ast.expr | ast.stmt] = [loop.test, *loop.body]
    first = [part for part in parts if part.lineno == loop.lineno]
    return bool(first) and not any(
        part.end_lineno != loop.lineno or any(isinstance(n, _INLINED) for n in ast.walk(part))
        for part in first
    )


def _is_readable(frame: FrameType, loop: _Loop, reader: Reader) -> bool:
    try:
        reader.state(frame, loop.node)
    except Unknowable:
        # Before Python 3.13 this is a copy, which would keep the answer's old values alive.
        if is_function(frame) and type(frame.f_locals) is dict:
            frame.f_locals.clear()
        return False
    return True


def _has_circled(frame: FrameType, loops: list[_Loop], reader: Reader) -> bool:
    for loop in loops:
        if frame.f_lineno == loop.node.lineno:
            state = frame.f_lasti, reader.state(frame, loop.node)
            loop.seen[state] += 1
            if loop.seen[state] == _REPEATS:
                return True
    return False
