"""Runs a model's snippet as a script, beside the given files. Errors go to standard output."""

from __future__ import annotations

import linecache
import marshal
import os
import random
import sys

from .ending import leave, run_as_main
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
    random.seed(0)
    linecache.cache[_FILE] = (len(code), None, code.splitlines(True), _FILE)
    leave(run_as_main(code, _FILE))
