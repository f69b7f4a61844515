"""The `codetrial` command."""

import contextlib
import gc
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from codetrial.core.errors import CodetrialError, InputError

INTERRUPTED = 130
_BROKEN_PIPE = 141
_GRADING = ("run", "score", "rescore", "human-eval", "evalplus")


def main() -> None:
    # Start-up makes many objects and no garbage, and would be collected hundreds of times.
    gc.set_threshold(50_000)
    # A scheduler's request to end is handled like Ctrl-C: what is done so far is kept.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        with _warming_up(sys.argv[1:]):
            status = dispatch(sys.argv[1:])
        sys.stdout.flush()
    except BrokenPipeError:
        status = _BROKEN_PIPE
    except KeyboardInterrupt:
        status = INTERRUPTED
    sys.stderr.flush()
    # A thread may still be waiting on a provider, or be inside a local model's native code.
    os._exit(status)


def _warming_up(arguments: Sequence[str]) -> contextlib.AbstractContextManager[None]:
    if not arguments or arguments[0] not in _GRADING:
        return contextlib.nullcontext()
    from codetrial.languages.python import warmth
    from codetrial.sandbox.launching import head_start

    return head_start(warmth.RUNTIMES, warmth.PRELOAD)


def dispatch(arguments: Sequence[str]) -> int:
    """Returns the exit status. A command's module is imported only when it is the one to run."""
    try:
        from codetrial.cli.parser import DROP_INS, build_parser

        for argument in arguments:
            if any("\ud800" <= character <= "\udfff" for character in argument):
                raise InputError(f"the argument {argument!a} is not UTF-8. Rename the file.")
        if arguments and arguments[0] in DROP_INS:
            return _call(DROP_INS[arguments[0]], list(arguments[1:]))
        parsed = build_parser(*arguments[:1]).parse_args(arguments)
        parsed.command_line = ("codetrial", *arguments)
        return _call(parsed.handler, parsed)
    except SystemExit as stop:
        return int(stop.code or 0)
    except CodetrialError as error:
        from codetrial.core.text import printable

        print(f"codetrial: {printable(str(error))}", file=sys.stderr)
        return error.exit_status
    except KeyboardInterrupt:
        print("codetrial: interrupted.", file=sys.stderr)
        return INTERRUPTED


def _call(handler: str, argument: object) -> int:
    module, _, function = handler.partition(":")
    status: int = getattr(import_module(f"codetrial.cli.{module}"), function)(argument)
    return status
