"""The system calls that the standard library lacks."""

from __future__ import annotations

import ctypes
import functools
import os
import resource
import struct
from collections.abc import Callable

NOBODY = 65534

NEW_MOUNTS, NEW_UTS, NEW_IPC = 0x20000, 0x4000000, 0x8000000
NEW_USER, NEW_PIDS, NEW_NETWORK = 0x10000000, 0x20000000, 0x40000000

SET_DUMPABLE, SET_SECUREBITS, SET_SUBREAPER, NO_NEW_PRIVILEGES = 4, 28, 36, 38
_SET_KEEPCAPS, _AMBIENT, _AMBIENT_RAISE = 8, 47, 2
_NO_ROOT, _NO_SETUID_FIXUP = 1, 4
_CAPABILITY_VERSION = 0x20080522

_libc = ctypes.CDLL(None, use_errno=True)
_libc.syscall.restype = ctypes.c_long


def call(function: str, *arguments: object) -> int:
    widened = [ctypes.c_long(a) if isinstance(a, int) else a for a in arguments]
    result: int = getattr(_libc, function)(*widened)
    if result == -1:
        raise _failure(function)
    return result


def _failure(function: str) -> OSError:
    code = ctypes.get_errno()
    return OSError(code, f"{function}: {os.strerror(code)}")


def prctl(option: int, first: int, second: int = 0) -> None:
    call("prctl", option, first, second, 0, 0)


def prepared(function: str, *arguments: int) -> Callable[[], None]:
    """As `call`, for a fresh fork, where all that is worked out beforehand saves page faults."""
    ready = functools.partial(getattr(_libc, function), *map(ctypes.c_long, arguments))

    def make() -> None:
        if ready() == -1:
            raise _failure(function)

    return make


def lowering(kind: int, value: int) -> Callable[[], None]:
    """Sets a resource limit for good, or leaves one that is lower already."""
    hard = resource.getrlimit(kind)[1]
    if hard != resource.RLIM_INFINITY:
        value = min(value, hard)
    return functools.partial(resource.setrlimit, kind, (value, value))


def signal_descriptor(number: int) -> int:
    """Readable while this signal, which must be blocked, is pending."""
    return call("signalfd", -1, struct.pack("Q120x", 1 << number - 1), os.O_NONBLOCK)


def mount(source: str, target: str, kind: str, flags: int, options: str = "") -> None:
    paths = (os.fsencode(text) for text in (source, target, kind))
    try:
        call("mount", *paths, flags, options.encode() or None)
    except OSError as error:
        raise OSError(error.errno, f"{error.strerror} at {target}") from None


def capabilities() -> int:
    """The first 32 permitted capabilities, as bits."""
    sets = ctypes.create_string_buffer(24)
    call("capget", struct.pack("Ii", _CAPABILITY_VERSION, 0), sets)
    return int(struct.unpack("6I", sets.raw)[1])


def drop_privileges(*, to_nobody: bool, keep: int | None = None) -> None:
    """Give up every capability but `keep`, for programs started from here too."""
    if capabilities():
        prctl(_SET_KEEPCAPS, 1)
        try:
            prctl(SET_SECUREBITS, _NO_ROOT | _NO_SETUID_FIXUP)
        except PermissionError:
            keep = None
    if to_nobody:
        os.setgroups([])
        os.setresgid(NOBODY, NOBODY, NOBODY)
        os.setresuid(NOBODY, NOBODY, NOBODY)
    bits = 0 if keep is None else 1 << keep
    header = struct.pack("Ii", _CAPABILITY_VERSION, 0)
    call("capset", header, struct.pack("6I", bits, bits, bits, 0, 0, 0))
    if keep is not None:
        prctl(_AMBIENT, _AMBIENT_RAISE, keep)
    prctl(NO_NEW_PRIVILEGES, 1)


def can_become_nobody() -> bool:
    """Root in a container or a user namespace may have no second user to turn into."""
    set_ids = 1 << 6 | 1 << 7
    if os.geteuid() != 0 or capabilities() & set_ids != set_ids:
        return False
    with open("/proc/self/uid_map") as lines:
        ranges = [[int(word) for word in line.split()] for line in lines]
    return any(first <= NOBODY < first + count for first, _, count in ranges)
