"""Runs a model's snippet as a script, beside the given files. Errors go to standard output."""

from __future__ import annotations

import linecache
import marshal
import os
import random
import sys
import traceback

from .loading import write_files

_FILE = "<snippet>"


def main(payload: bytes, private: str) -> bytes:
    files, code = marshal.loads(payload)
    write_files(files, os.getcwd())
    sys.path.append(os.getcwd())
    sys.dont_write_bytecode = True
    sys.argv = [_FILE]
    # One stream, written by the line, keeps prints and errors in order even if it is stopped.
    os.dup2(1, 2)
    sys.stdout = sys.stderr = open(  # noqa: SIM115
        1, "w", buffering=1, encoding="utf-8", errors="backslashreplace", closefd=False
    )
    output = sys.stdout
    random.seed(0)
    status = _run(code)
    if not output.closed:
        output.flush()
    os._exit(status)


def _run(code: str) -> int:
    linecache.cache[_FILE] = (len(code), None, code.splitlines(True), _FILE)
    try:
        exec(compile(code, _FILE, "exec", dont_inherit=True), vars(sys.modules["__main__"]))
    except SystemExit as ending:
        if ending.code is None or isinstance(ending.code, int):
            return (ending.code or 0) % 256
        print(ending.code)
        return 1
    except BaseException as error:
        frames = error.__traceback__
        traceback.print_exception(type(error), error, frames.tb_next if frames else None)
        return 1
    return 0
