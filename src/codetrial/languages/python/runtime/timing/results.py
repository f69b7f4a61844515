"""Short digests of results, by which a timed run shows that it did the work."""

from __future__ import annotations

import collections
import dataclasses
import enum
import hashlib
import marshal
from collections.abc import ItemsView, KeysView, ValuesView
from typing import Any

DIGEST_BYTES = 8
_EXACT = frozenset({int, str, bytes, type(None)})
_LIKE_LISTS = (collections.deque, range, KeysView, ValuesView, ItemsView)


def digest(result: Any, unordered: bool) -> bytes:
    """Alike for results that tests would call equal, such as 2 and 2.0, or a tuple and a list."""
    value = _normal(result)
    if unordered and type(value) is list:
        value = tuple(sorted(map(_as_bytes, value)))  # As a set comes out.
    return hashlib.sha256(_as_bytes(value)).digest()[:DIGEST_BYTES]


def _as_bytes(value: Any) -> bytes:
    # Version 2 is the last in which equal values give equal bytes.
    return marshal.dumps(value, 2)


def _normal(value: Any) -> Any:
    if type(value) in _EXACT:
        return value
    if isinstance(value, enum.Enum):
        return value.name
    if isinstance(value, (list, tuple)):
        return list(value if set(map(type, value)) <= _EXACT else map(_normal, value))
    if isinstance(value, _LIKE_LISTS):
        return _normal(list(value))
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        return int(value)
    if isinstance(value, float):
        return float(f"{value:.7g}")
    if isinstance(value, (set, frozenset, dict)):
        members = value.items() if isinstance(value, dict) else value
        return tuple(sorted(_as_bytes(_normal(member)) for member in members))
    if dataclasses.is_dataclass(value):
        return [_normal(getattr(value, field.name)) for field in dataclasses.fields(value)]
    if hasattr(value, "__dict__") and repr(value) == object.__repr__(value):
        return _normal(vars(value))  # Its repr holds only an address.
    return _normal(value.tolist()) if type(value).__module__ == "numpy" else repr(value)
