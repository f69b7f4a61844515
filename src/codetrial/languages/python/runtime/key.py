"""Works out a `cases` check's expected results, by running its reference."""

from __future__ import annotations

import json
import marshal
import sys
import time
from collections.abc import Callable
from typing import Any

from . import fingerprints
from .batches import function_from
from .link import codec
from .loading import collect_less

_CHECKED_BYTES = 1 << 20


def reference_function(check: dict[str, Any]) -> Callable[..., Any]:
    namespace: dict[str, Any] = {"__name__": "reference"}
    exec(compile(check["reference"], "<reference>", "exec", dont_inherit=True), namespace)
    function = namespace[check["function"]]
    observe = function_from(check["observe"], "observe")
    return (lambda *arguments: observe(function(*arguments))) if observe else function


def expected_fingerprint(value: Any) -> bytes:
    return _trusted(value, *fingerprints.take(value))


def _trusted(value: Any, fingerprint: bytes, data: bytes | None) -> bytes:
    # What does not equal its own copy, as NaN does not, must take the full comparison.
    if data is not None and len(data) < _CHECKED_BYTES and marshal.loads(data) != value:
        return fingerprints.NONE
    return fingerprint


def main(payload: bytes, private: str) -> bytes:
    """The report begins with the inputs, and then what only the examiner may know."""
    check, chosen, with_values = marshal.loads(payload)
    collect_less()
    sys.setrecursionlimit(sys.getrecursionlimit() + 40)
    prepare = function_from(check["prepare"], "prepare") or list
    lists = json.loads(check["inputs"]) if chosen is None else chosen
    inputs = [marshal.dumps(tuple(prepare(given))) for given in lists]
    function = reference_function(check)
    expected, seconds, values = [], [], []
    began = time.process_time()
    for data in inputs:
        arguments = marshal.loads(data)
        start = time.process_time()
        value = function(*arguments)
        seconds.append(time.process_time() - start)
        fingerprint, kept = fingerprints.take(value)
        expected.append(_trusted(value, fingerprint, kept))
        if with_values:
            large = fingerprint != fingerprints.NONE and (not kept or len(kept) > _CHECKED_BYTES)
            values.append(expected[-1] if large else codec.write_data(value))
        del value  # Or two huge results would be held at once.
    parts = marshal.dumps(inputs), marshal.dumps((expected, seconds, None))
    return marshal.dumps((*parts, seconds, time.process_time() - began, values))
