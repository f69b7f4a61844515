"""Whether a result is the expected one."""

from __future__ import annotations

import math
import sys
from typing import Any

_FLOAT_TOLERANCE = 1e-6
_RELATIVE_TOLERANCE = 1e-7


def matches(actual: Any, expected: Any, tolerance: float) -> bool:
    """Equal; or, where floats are expected or a tolerance is given, of one type and close."""
    if actual == expected:
        return True
    tolerance = tolerance or (_FLOAT_TOLERANCE if _is_floats(expected) else 0)
    same_type = type(actual) is type(expected)
    return bool(tolerance) and same_type and _close(actual, expected, tolerance)


def _is_floats(value: Any) -> bool:
    if isinstance(value, (list, tuple)):
        return bool(value) and all(isinstance(item, float) for item in value)
    return isinstance(value, float)


def _without_numpy(value: Any) -> Any:
    """Most of NumPy's numbers are of none of Python's types, though they can be as close."""
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(value, (numpy.generic, numpy.ndarray)) and value.dtype.kind in "biufc":
        return value.astype(complex if value.dtype.kind == "c" else float).tolist()
    return value


def _close(actual: Any, expected: Any, tolerance: float) -> bool:
    actual = _without_numpy(actual)
    if isinstance(expected, (list, tuple)):
        alike = isinstance(actual, (list, tuple)) and len(actual) == len(expected)
        return alike and all(_close(a, e, tolerance) for a, e in zip(actual, expected))
    if not all(isinstance(number, (int, float, complex)) for number in (actual, expected)):
        return False
    if math.isinf(abs(expected)):
        return bool(actual == expected)
    return bool(abs(actual - expected) <= tolerance + _RELATIVE_TOLERANCE * abs(expected))
