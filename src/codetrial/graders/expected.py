"""The expected results of `cases` checks: worked out in the sandbox once, and kept by hash."""

import contextlib
import functools
import marshal
import struct
import sys
import threading
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetrial.core.checks import Cases
from codetrial.core.environments import Environment
from codetrial.core.errors import InputError, SandboxError
from codetrial.core.folders import cache_folder
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record, content_hash, digest
from codetrial.core.replacing import replacing
from codetrial.languages.python import programs
from codetrial.sandbox.jobs import Job, Sandbox

_FORMAT = 3
_HASH, _SECONDS = 32, struct.Struct("<d")
"""A file holds the hash of the rest, the reference's time, and the report."""
_REFERENCE_LIMITS = Limits(cpu_seconds=900, memory_bytes=16_384 * MEBIBYTE, output_bytes=1 << 16)
_locks: defaultdict[Path, threading.Lock] = defaultdict(threading.Lock)


class Key(Record):
    inputs: bytes
    """For both sides."""
    expected: bytes
    """For the examiner alone."""
    seconds: list[float]
    """What the reference took for each input."""
    total_seconds: float
    values: list[str | bytes] = []
    """Where they were asked for: each result in full, or a large one's fingerprint."""


class LargeResult(Record):
    """Stands for an expected result of over a megabyte. Some run to gigabytes."""

    fingerprint: bytes
    reference: str


def key_for(check: Cases, sandbox: Sandbox, environment: Environment) -> Key:
    path = _path(check, environment, cache_folder())
    with _locks[path]:
        if key := _load(path):
            return key
        report = _run_reference(check, sandbox)
        key = _parse(report)
        _save(path, _SECONDS.pack(key.total_seconds) + report)
        return key


def results_of(check: Cases, inputs: list[Any], sandbox: Sandbox) -> tuple[list[Any], list[float]]:
    """The reference's results and times, for these inputs in place of the check's own."""
    from codetrial.languages.python.runtime.link import codec

    key = _parse(_run_reference(check, sandbox, inputs, with_values=True))
    values = [
        codec.read_data(value)
        if isinstance(value, str)
        else LargeResult(fingerprint=value, reference=check.reference)
        for value in key.values
    ]
    return values, key.seconds


def seconds_now(check: Cases, key: Key, index: int, sandbox: Sandbox) -> float:
    """What the reference takes for one of the key's inputs, at the machine's present speed."""
    prepared = marshal.loads(marshal.loads(key.inputs)[index])
    return _parse(_run_reference(replace(check, prepare=""), sandbox, [prepared])).seconds[0]


def key_from_values(inputs: Sequence[Any], expected: Sequence[Any], seconds: list[float]) -> Key:
    """For a caller who has the expected results already."""
    from codetrial.languages.python.runtime import fingerprints, key
    from codetrial.languages.python.runtime.link import codec

    def entry(value: Any) -> tuple[bytes, str]:
        if isinstance(value, LargeResult):
            return value.fingerprint, ""
        mark = key.expected_fingerprint(value)
        return mark, "" if fingerprints.holds_value(mark) else codec.write_data(value)

    try:
        packed = marshal.dumps([marshal.dumps(tuple(arguments)) for arguments in inputs])
        entries = [entry(value) for value in expected]
    except (ValueError, TypeError) as error:
        raise InputError(f"inputs and expected results must be plain data: {error}.") from None
    hidden = marshal.dumps(([mark for mark, _ in entries], seconds, [text for _, text in entries]))
    return Key(inputs=packed, expected=hidden, seconds=seconds, total_seconds=sum(seconds))


def known_seconds(check: Cases, environment: Environment) -> float | None:
    """It only orders the work, so the file is not checked."""
    try:
        with _path(check, environment, cache_folder()).open("rb") as file:
            seconds: float = _SECONDS.unpack(file.read(_HASH + _SECONDS.size)[_HASH:])[0]
    except (OSError, struct.error):
        return None
    return seconds


@functools.lru_cache(2048)
def _path(check: Cases, environment: Environment, folder: Path) -> Path:
    # The order of a set, and so some results, differ between versions of Python.
    decisive = (check.function, check.reference, check.inputs, check.prepare, check.observe)
    return (
        folder / "expected" / content_hash((_FORMAT, sys.version_info[:2], environment, decisive))
    )


def _run_reference(
    check: Cases, sandbox: Sandbox, inputs: list[Any] | None = None, *, with_values: bool = False
) -> bytes:
    payload = (programs.describe_cases(check, with_inputs=inputs is None), inputs, with_values)
    execution = sandbox.run(Job(examiner=programs.program("key", payload, _REFERENCE_LIMITS)))[
        "examiner"
    ]
    if execution.exit_status != 0:
        said = execution.last_error_line
        cause = f"its {execution.limit_hit} limit" if execution.limit_hit else said
        raise SandboxError(f"the reference {check.function} fails on its own inputs: {cause}")
    return execution.report


def _parse(report: bytes) -> Key:
    inputs, expected, seconds, total, values = marshal.loads(report)
    return Key(
        inputs=inputs, expected=expected, seconds=seconds, total_seconds=total, values=values
    )


def _load(path: Path) -> Key | None:
    try:
        data = path.read_bytes()
    except OSError:
        return None
    rest = data[_HASH:]
    return _parse(rest[_SECONDS.size :]) if digest(rest).encode() == data[:_HASH] else None


def _save(path: Path, report: bytes) -> None:
    # Without a cache it is slower, and still right.
    with contextlib.suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(str(path)) as partial:
            Path(partial).write_bytes(digest(report).encode() + report)
