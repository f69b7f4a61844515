"""Compares what a program printed, or a function returned, with what was expected."""

import math
import re
from typing import Any

from codetrial.core.checks.stdio import DECIMAL

_INTEGER = re.compile(rb"[+-]?\d+")
_NUMBER = re.compile(rb"[+-]?(?:\d++\.?\d*+|\.\d++)(?:[eE][+-]?\d++)?")
_WIDTH = 60
_EXACT_FLOATS = 2**53
_ROUNDING = 1 + 1e-9
"""Lets a difference of exactly the tolerance pass, which binary fractions may put just over."""


def difference(actual: bytes, expected: bytes, tolerance: float, *, reals: bool = False) -> str:
    """Where the two part, token by token, or nothing if they match.

    With `reals` the answers are real numbers, so an expected 2 may be printed as 2.000.
    """
    got, wanted = actual.split(), expected.split()
    if got == wanted:
        return ""
    for index, (one, other) in enumerate(zip(got, wanted, strict=False)):
        if one != other and not (tolerance and _is_near(one, other, tolerance, reals)):
            place = f" on line {_line_of(actual, index)}" if len(wanted) > 1 else ""
            return f"printed {quoted(one, other)}{place}, expected {quoted(other, one)}"
    if len(got) > len(wanted):
        return f"printed {quoted(b' '.join(got[len(wanted) :][:20]))} after the expected output"
    if len(got) < len(wanted):
        missing = quoted(b" ".join(wanted[len(got) :][:20]))
        return f"stopped before {missing}" if got else f"printed nothing, expected {missing}"
    return ""


def _is_near(actual: bytes, expected: bytes, tolerance: float, reals: bool) -> bool:
    if not _NUMBER.fullmatch(actual):
        return False
    if DECIMAL.fullmatch(expected):
        return _is_close(float(actual), float(expected), tolerance)
    if reals and _INTEGER.fullmatch(expected) and DECIMAL.fullmatch(actual):
        # Never relative: an integer among the decimals may be a count, and must be exact.
        whole = float(expected)
        return abs(whole) < _EXACT_FLOATS and abs(float(actual) - whole) <= min(tolerance, 0.1)
    return False


def _is_close(actual: float, expected: float, tolerance: float) -> bool:
    allowed = tolerance * max(1.0, abs(expected)) * _ROUNDING
    return math.isfinite(expected) and abs(actual - expected) <= allowed


def _line_of(output: bytes, token: int) -> int:
    number = 0
    for number, line in enumerate(output.split(b"\n"), 1):  # noqa: B007
        if (token := token - len(line.split())) < 0:
            break
    return number


def quoted(text: bytes, other: bytes = b"") -> str:
    """Of a long token, the part where it leaves `other`."""
    unlike = (n for n, (a, b) in enumerate(zip(text, other, strict=False)) if a != b)
    alike = next(unlike, min(len(text), len(other)))
    start = alike - _WIDTH // 2 if alike >= _WIDTH else 0
    shown = repr(text[start : start + _WIDTH].decode(errors="replace"))
    return "..." * (start > 0) + shown + "..." * (len(text) > start + _WIDTH)


def same_value(actual: Any, expected: Any, tolerance: float) -> bool:
    """For values from JSON. As `==`, but for a float, which may be near."""
    if isinstance(expected, list) and isinstance(actual, list):
        pairs = zip(actual, expected, strict=False)
        return len(actual) == len(expected) and all(same_value(a, e, tolerance) for a, e in pairs)
    if isinstance(expected, dict) and isinstance(actual, dict):
        return actual.keys() == expected.keys() and all(
            same_value(actual[key], value, tolerance) for key, value in expected.items()
        )
    if actual == expected:
        return True
    if isinstance(expected, float) and isinstance(actual, int | float) and abs(actual) < 1e308:
        return _is_close(actual, expected, tolerance)
    return isinstance(actual, float) and actual != actual and expected != expected
