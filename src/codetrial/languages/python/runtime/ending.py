"""Runs code as the main program, and ends as the interpreter would."""

from __future__ import annotations

import contextlib
import os
import sys
import traceback
from typing import NoReturn


def run_as_main(source: str | bytes, file: str) -> int:
    """Its exit status. An error goes to standard error, without our own frame."""
    try:
        exec(compile(source, file, "exec", dont_inherit=True), vars(sys.modules["__main__"]))
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return (ending.code or 0) % 256
        print(ending.code, file=sys.stderr)
        return 1
    except BaseException as error:
        frames = error.__traceback__
        traceback.print_exception(type(error), error, frames.tb_next if frames else None)
        return 1
    return 0


def leave(status: int) -> NoReturn:
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    os._exit(status)
