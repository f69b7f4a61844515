"""A fast way to tell that a result is the expected one, without copying it across.

Values with the same fingerprint are equal. Others may be equal too, as 1 and 1.0 are, and are
then compared in full. Knowing the right fingerprint takes knowing the right value.
"""

from __future__ import annotations

import hashlib
import itertools
import marshal
import struct
import sys
from typing import Any

SMALL = 240
"""Up to this many bytes, a fingerprint holds the value itself."""
_LONG, _SLICE = 50_000, 256
_HASHED = b"\xff"
NONE = b"\0"
"""For a value that marshal cannot hold. It matches nothing."""
_SCALARS = frozenset({type(None), bool, int, float, complex, str, bytes})
_CONTAINERS = frozenset({list, tuple, set, frozenset, dict})


def serialise(value: Any) -> bytes | None:
    try:
        # Version 2 is the last in which equal values give equal bytes, however they share parts.
        data = marshal.dumps(value, 2)
    except ValueError:
        return None
    # marshal writes anything that has a buffer, such as a NumPy number, as if it were bytes.
    if ("numpy" in sys.modules or data[:1] == b"s") and not _is_plain(value):
        return None
    return data


def _is_plain(value: Any) -> bool:
    level = [value]
    while level:
        classes = set(map(type, level))
        if not classes <= _SCALARS | _CONTAINERS:
            return False
        nested = (
            [item for item in level if type(item) in _CONTAINERS] if classes & _CONTAINERS else []
        )
        level = list(itertools.chain.from_iterable(nested))
        if dict in classes:
            level += [each for item in nested if type(item) is dict for each in item.values()]
    return True


def of(data: bytes | None) -> bytes:
    if data is None:
        return NONE
    if len(data) <= SMALL:
        return bytes((len(data),)) + data
    return _HASHED + hashlib.sha256(data).digest()


def take(value: Any) -> tuple[bytes, bytes | None]:
    """The fingerprint, and the serialised value unless that would be too large to keep."""
    if type(value) not in (list, tuple) or len(value) <= _LONG:
        data = serialise(value)
        return of(data), data
    # A slice at a time: serialised whole, it could take more memory than the value does.
    digest = hashlib.sha256(b"slices")
    for start in range(0, len(value), _SLICE):
        if (data := serialise(value[start : start + _SLICE])) is None:
            return NONE, None
        digest.update(data)
    return _HASHED + digest.digest(), None


def split(stream: bytes) -> list[bytes]:
    found, start = [], 0
    while start < len(stream):
        end = start + 1 + (32 if stream[start] == _HASHED[0] else stream[start])
        found.append(stream[start:end])
        start = end
    return found


def holds_value(fingerprint: bytes) -> bool:
    return 0 < fingerprint[0] <= SMALL


def value_of(fingerprint: bytes) -> Any:
    """marshal's own reader is not safe for bytes from the candidate. Raises ValueError."""
    try:
        return _Reader(fingerprint[1:]).value()
    except (struct.error, LookupError, TypeError) as error:
        raise ValueError("not a value") from error


class _Reader:
    _CONSTANTS: dict[bytes, Any] = {b"N": None, b"T": True, b"F": False, b".": ...}
    _COLLECTIONS: dict[bytes, Any] = {b"(": tuple, b"[": list, b"<": set, b">": frozenset}

    def __init__(self, data: bytes) -> None:
        self._data, self._at = data, 0

    def value(self) -> Any:
        (code,) = self._take("c")
        if code in self._CONSTANTS:
            return self._CONSTANTS[code]
        if code == b"g":
            return self._take("d")[0]
        if code == b"y":
            return complex(*self._take("dd"))
        if code == b"{":
            mapping = {}
            while self._data[self._at] != ord("0"):
                key = self.value()
                mapping[key] = self.value()
            self._at += 1
            return mapping
        (size,) = self._take("i")
        if code == b"i":
            return size
        if code == b"l":
            digits = self._take(f"{abs(size)}H")
            return sum(digit << 15 * n for n, digit in enumerate(digits)) * (-1 if size < 0 else 1)
        if code in (b"s", b"u"):
            (data,) = self._take(f"{size}s")
            return data if code == b"s" else data.decode("utf-8", "surrogatepass")
        return self._COLLECTIONS[code](self.value() for _ in range(size))

    def _take(self, layout: str) -> tuple[Any, ...]:
        found = struct.unpack_from(f"<{layout}", self._data, self._at)
        self._at += struct.calcsize(f"<{layout}")
        return found
