"""Has a slow answer looked at now and then. A quick one never pays for that."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys
from types import FrameType

_SIGNAL = _signal.SIGVTALRM
"""Dying of it is how the examiner's side learns of the proof."""
_FIRST_SECONDS, _GROWTH = 0.1, 4
_TRACES_WELL = sys.version_info[:2] == (3, 11) or sys.version_info >= (3, 13)
"""Python 3.12 leaves code slower for good once it has been traced."""
_WOULD_NOTICE = ("signal", "_thread", "__del__", "weakref", "locals", "vars(", "exec(")
"""With these, an answer could be changed by our look, or act while its loop stands still."""
_MAY_FILL_THE_STACK = ("setrecursionlimit", "RecursionError")
"""Any other answer that Python itself could run leaves room for the signal's handler."""


def set_alarm(files: dict[str, str], folder: str) -> None:
    text = "".join(files.values())
    if "while" not in text or not _TRACES_WELL:
        return
    if any(word in text for word in _WOULD_NOTICE + _MAY_FILL_THE_STACK):
        return
    seconds = _FIRST_SECONDS

    def ring(number: int, frame: FrameType | None) -> None:
        nonlocal seconds
        try:
            seconds *= _GROWTH
            _signal.setitimer(_signal.ITIMER_VIRTUAL, seconds)
            sources = {f"{folder}/{name}": source for name, source in files.items()}
            if frame and frame.f_code.co_filename in sources and not sys.gettrace() and _is_alone():
                from .following import follow

                follow(frame, sources, _is_alone, _end)
        except Exception:
            # Whatever goes wrong here, such as a lack of memory, must not reach the answer.
            return

    _signal.signal(_SIGNAL, ring)
    _signal.siginterrupt(_SIGNAL, False)
    _signal.setitimer(_signal.ITIMER_VIRTUAL, seconds)


def _is_alone() -> bool:
    """Whether nothing could break into a loop from outside it."""
    handlers = (_signal.getsignal(each) for each in _signal.valid_signals() - {_SIGNAL})
    return (
        not _thread._count()
        and len(sys._current_frames()) == 1
        and sys.getprofile() is None
        and not any(callable(each) and each is not _signal.default_int_handler for each in handlers)
    )


def _end() -> None:
    _signal.signal(_SIGNAL, _signal.SIG_DFL)
    os.kill(os.getpid(), _SIGNAL)
