"""The candidate's half of `cases`: many calls for one request.

Each result's fingerprint goes down a pipe at once, so the examiner knows which call was running
if the process dies.
"""

from __future__ import annotations

import fcntl
import marshal
import os
import signal
from collections.abc import Callable
from typing import Any

from . import fingerprints

_GET_PIPE_SIZE = 1032
_HELD_BYTES = 1 << 22


def function_from(source: str, name: str, **known: Any) -> Any:
    """One of a suite's small helpers, or None where it gives none."""
    if source:
        exec(source, known)
    return known.get(name)


class Batches:
    def __init__(self, inputs: bytes, pipe: int) -> None:
        self._inputs: list[bytes] = marshal.loads(inputs)
        self._pipe = pipe
        # The examiner need not read during a batch, so it must end before the pipe is full.
        self._room = fcntl.fcntl(pipe, _GET_PIPE_SIZE) // 2
        self._held: dict[int, Callable[[], Any]] = {}
        self._observe: Callable[[Any], Any] | None = None

    def operations(self) -> dict[str, Callable[..., Any]]:
        return {"batch": self._run, "result": lambda index: self._held.pop(index)()}

    def _run(self, function: Any, observe: str, start: int, limits: list[float]) -> None:
        self._observe = self._observe or function_from(observe, "observe")
        self._held.clear()
        process, written, held = os.getpid(), 0, 0
        for index, seconds in enumerate(limits, start):
            arguments = marshal.loads(self._inputs[index])
            # Left unhandled, the signal ends the process even in the middle of native code.
            signal.setitimer(signal.ITIMER_PROF, seconds)
            try:
                result = function(*arguments)
                if self._observe:
                    result = self._observe(result)
            finally:
                signal.setitimer(signal.ITIMER_PROF, 0)
            if os.getpid() != process:
                os._exit(0)
            fingerprint, data = fingerprints.take(result)
            written += os.write(self._pipe, fingerprint)
            if data is None or len(data) > _HELD_BYTES:
                # The batch ends here, because a later call could change the result.
                self._held[index] = lambda result=result: result  # type: ignore[misc]
                return
            if len(data) > fingerprints.SMALL:
                self._held[index] = lambda data=data: marshal.loads(data)  # type: ignore[misc]
                held += len(data)
            if written > self._room or held > _HELD_BYTES:
                return
