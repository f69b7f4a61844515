"""What both stand-ins use."""

import os
import sys
import threading
from collections.abc import Iterable
from typing import TYPE_CHECKING

from codetrial.core.errors import SandboxError
from codetrial.core.results import Result, Summary
from codetrial.core.text import printable
from codetrial.graders.proof import open_sandbox
from codetrial.sandbox.router import Router
from codetrial.stats.estimators import pass_at_k

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

_pools: dict[int, Router] = {}
_lock = threading.Lock()


def warm_sandbox() -> Router:
    """One for each process, kept until it exits. A fork must not share its parent's workers."""
    with _lock:
        if os.getpid() not in _pools:
            _pools[os.getpid()] = open_sandbox()
        return _pools[os.getpid()]


def _new_lock() -> None:
    global _lock
    _lock = threading.Lock()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_new_lock)


class Plain:
    """An observer for a script: warnings on standard error, and no more."""

    def started(self, run: str) -> None:
        pass

    def progress(self, stage: str, done: int, total: int) -> None:
        pass

    def warn(self, text: str) -> None:
        print(f"Warning: {printable(text)}", file=sys.stderr)


def only_result(summary: Summary) -> Result:
    """Those tools' files have no way to say `error`, and it must not pass for a failure."""
    (result,) = summary.results
    if not summary.complete:
        raise SandboxError(
            f"{result.errors} samples could not be graded, so no result file is written. "
            f"`codetrial show {summary.run}` gives the cause."
        )
    return result


def estimate_pass_at_k(
    num_samples: int | Iterable[int], num_correct: Iterable[int], k: int
) -> "NDArray[numpy.float64]":
    """One value for each task."""
    import numpy

    correct = [int(count) for count in num_correct]
    totals = (
        list(num_samples) if isinstance(num_samples, Iterable) else [num_samples] * len(correct)
    )
    pairs = zip(map(int, totals), correct, strict=True)
    return numpy.array([1.0 if n - c < k else pass_at_k(n, c, k) for n, c in pairs])
