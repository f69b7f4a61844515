"""Calls one function with Hypothesis inputs, and shrinks the first that crashes or hangs it."""

from __future__ import annotations

import asyncio
import contextlib
import dis
import inspect
import itertools
import marshal
import os
import re
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from types import TracebackType
from typing import Any

import hypothesis
from hypothesis import strategies
from hypothesis.configuration import set_hypothesis_home_dir
from hypothesis.errors import HypothesisException

from .copies import TooSlow, deadline, describe, tell, unpack
from .inputs import Target, Unsuitable, import_file, rounds

_ITEMS = 1000
_SEARCH_FACTOR = 20
"""A search may take as long as this many calls that hang."""
_IMPORT_SECONDS = 20
# The sandbox has no files, network or keyboard, and to exit or decline is a choice.
_NO_FAULT = (OSError, EOFError, SystemExit, NotImplementedError)
# What code raises on purpose to turn an input down.
_REFUSALS = (ValueError, TypeError, LookupError, ArithmeticError)
# What any code does when it is asked for 10**18 of something.
_FROM_SIZE = (TooSlow, MemoryError, RecursionError, OverflowError)

# Its Unicode tables take longer to build than most searches, so the fork server does it once.
with contextlib.suppress(OSError), tempfile.TemporaryDirectory() as _folder:
    set_hypothesis_home_dir(_folder)
    strategies.text().validate()


class _Enough(BaseException):
    """Passes through Hypothesis, and ends the search."""


def main(payload: bytes, private: str) -> bytes:
    job = marshal.loads(payload)
    root = unpack(job)
    set_hypothesis_home_dir(private)
    warnings.simplefilter("ignore")
    sys.path.insert(0, os.path.normpath(os.path.join(root, job["folder"])))
    try:
        with deadline(_IMPORT_SECONDS):
            module = import_file(os.path.join(root, job["path"]), job["module"])
    except BaseException as error:
        tell(event="unsuitable", text=f"importing its module raised {describe(error)}")
        return b""
    try:
        target = Target(module, job["name"])
    except Exception as error:
        tell(event="unsuitable", text=str(error) if type(error) is Unsuitable else describe(error))
        return b""
    for ordinary, kinds in rounds(target.function):
        for kind, strategy in kinds.items():
            strategies.register_type_strategy(kind, strategy)
        if _Search(target, root, job, ordinary).run():
            break
    tell(event="end")
    return b""


class _Search:
    """One round. Slowness is a fault only where its numbers are ordinary."""

    def __init__(self, target: Target, root: str, job: dict[str, Any], ordinary: bool) -> None:
        self._target, self._root, self._job, self._ordinary = target, root, job, ordinary
        self._called = self._failed = False
        self._obstacle = ""
        self._began = time.process_time()

    def run(self) -> bool:
        """Whether there is nothing more to find out."""
        settings = hypothesis.settings(
            max_examples=self._job["examples"],
            database=None,
            deadline=None,
            report_multiple_bugs=False,
            suppress_health_check=list(hypothesis.HealthCheck),
            phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
            verbosity=hypothesis.Verbosity.quiet,
        )

        def attempt(data: Any) -> None:
            self._attempt(data)

        test = hypothesis.given(strategies.data())(attempt)
        try:
            hypothesis.seed(self._job["seed"])(settings(test))()
        except (Exception, _Enough) as error:
            self._obstacle = self._obstacle or describe(error)
        if not self._called and self._ordinary:
            tell(event="unsuitable", text=f"its input cannot be made: {self._obstacle}")
        return self._failed or not self._called

    def _attempt(self, data: Any) -> None:
        if time.process_time() - self._began > _SEARCH_FACTOR * self._job["seconds"]:
            raise _Enough
        try:
            shown, call = self._target.draw(data.draw)
        except HypothesisException:
            raise
        except (Exception, SystemExit) as refusal:
            # A constructor that refuses its input says nothing about this function.
            self._obstacle = describe(refusal)
            hypothesis.reject()
        self._called = True
        tell(event="call", name=shown, number=int(self._ordinary))
        error = self._outcome(call)
        tell(event="returned")
        if error is None or not self._is_fault(error):
            if isinstance(error, (TooSlow, MemoryError)):
                raise _Enough
            return
        self._failed = True
        # Hypothesis tries only smaller inputs from here on, so the last one told is the smallest.
        if isinstance(error, TooSlow):
            tell(event="hang", name=shown, text=f"does not return {error}")
            raise _Enough if error.asleep else AssertionError
        text = f"raises {describe(error)}"
        tell(event="crash", name=shown, number=self._line_of(error), text=text)
        raise AssertionError

    def _outcome(self, call: Callable[[], Any]) -> BaseException | None:
        try:
            with deadline(self._job["seconds"]):
                result = call()
                if inspect.iscoroutine(result):
                    asyncio.run(result)
                elif inspect.isasyncgen(result):
                    asyncio.run(_drain(result))
                elif isinstance(result, Iterator):
                    list(itertools.islice(result, _ITEMS))
        except HypothesisException:
            raise
        except (Exception, SystemExit, TooSlow) as error:
            return error
        return None

    def _is_fault(self, error: BaseException) -> bool:
        if isinstance(error, _NO_FAULT) or (not self._ordinary and isinstance(error, _FROM_SIZE)):
            return False
        # The system's way to say that there is no such file.
        if isinstance(error, ValueError) and "embedded null" in describe(error):
            return False
        kinds = [kind for kind in type(error).__mro__ if not issubclass(Exception, kind)]
        words = set(re.findall(r"\w+", inspect.getdoc(self._target.function) or ""))
        if any(kind.__name__ in words for kind in kinds):
            return False
        home = getattr(sys.modules.get(type(error).__module__), "__file__", None) or ""
        if home.startswith(self._root):
            return False
        last = _frames(error)[-1]
        code = last.tb_frame.f_code
        return not (
            isinstance(error, _REFUSALS)
            and code.co_filename.startswith(self._root)
            and dis.opname[code.co_code[last.tb_lasti]] == "RAISE_VARARGS"
        )

    def _line_of(self, error: BaseException) -> int:
        path = os.path.join(self._root, self._job["path"])
        lines = [f.tb_lineno for f in _frames(error) if f.tb_frame.f_code.co_filename == path]
        # Where a recursion is stopped is a matter of chance.
        return 0 if isinstance(error, RecursionError) or not lines else lines[-1] or 0


def _frames(error: BaseException) -> list[TracebackType]:
    frames, frame = [], error.__traceback__
    while frame:
        frames.append(frame)
        frame = frame.tb_next
    return frames


async def _drain(items: Any) -> None:
    with contextlib.suppress(StopAsyncIteration):
        for _ in range(_ITEMS):
            await items.__anext__()
