"""Becomes a built program."""

from __future__ import annotations

import marshal
import os
import resource
import signal
import struct

from . import files

_LINK = 4
_LOADED, _WRITABLE = 1, 2


def main(payload: bytes, private: str) -> bytes:
    built, command, variables, stdin, stack_bytes = marshal.loads(payload)
    files.write(built)
    if stdin is None:
        os.dup2(_LINK, 0)
    else:
        files.write({".stdin": stdin})
        os.dup2(os.open(".stdin", os.O_RDONLY), 0)
    if stack_bytes:
        most = resource.getrlimit(resource.RLIMIT_STACK)[1]
        resource.setrlimit(resource.RLIMIT_STACK, (min(stack_bytes, most), most))
    # Python ignores these, and a program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    for name, value in variables.items():
        os.putenv(name, value)
    # The kernel would end it with a segmentation fault, before it could say why.
    needed = _static_bytes(built.get(os.path.normpath(command[0]), b""))
    if 0 <= resource.getrlimit(resource.RLIMIT_DATA)[0] < needed:
        os.write(2, b"out of memory for the program's global variables\n")
        os._exit(1)
    os.execv(command[0], command)


def _static_bytes(program: bytes) -> int:
    """The size of its writable segments, where it is a 64-bit, little-endian ELF file."""
    if not program.startswith(b"\x7fELF\2\1"):
        return 0
    start, size, count = struct.unpack_from("<32xQ14xHH", program)
    segments = (struct.unpack_from("<II32xQ", program, start + n * size) for n in range(count))
    return sum(length for kind, flags, length in segments if kind == _LOADED and flags & _WRITABLE)
