"""Becomes a built program."""

from __future__ import annotations

import marshal
import os
import resource
import signal

from . import files

_LINK = 4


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
    os.execv(command[0], command)
