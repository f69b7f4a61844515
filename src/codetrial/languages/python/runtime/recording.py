"""The pytest plugin that demands a positive result from every test, and explains a failure."""

from __future__ import annotations

import linecache
import os
from collections.abc import Callable
from typing import Any

import pytest

from .examining import Examiner, Outcome, describe_error, raised
from .link.calls import shorten, show, show_difference


class Recorder:
    def __init__(self, examiner: Examiner | None, place_of: Callable[[BaseException], str]) -> None:
        """There is no examiner where the answer shares our process."""
        self._examiner = examiner
        self._place_of = place_of
        self._expected: set[str] = set()
        self._done: set[str] = set()
        self._passed = 0
        self._failure: Outcome | None = None
        self._compared: tuple[str, Any, Any] | None = None

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._expected = {item.nodeid for item in session.items}

    def pytest_runtest_setup(self) -> None:
        self._compared = None
        if self._examiner:
            self._examiner.link.last_call = None
            self._examiner.link.forget_shared()

    def pytest_assertrepr_compare(self, op: str, left: Any, right: Any) -> list[str]:
        self._compared = op, left, right
        return [""]

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self, item: pytest.Item, call: pytest.CallInfo[None]) -> Any:
        result = (yield).get_result()
        error = call.excinfo.value if call.excinfo else None
        # The tests may skip themselves, but nothing that the answer raises can.
        marked = hasattr(result, "wasxfail") and not isinstance(error, pytest.xfail.Exception)
        skipped = marked or (result.skipped and not self._is_theirs(error))
        if (result.passed and call.when == "call") or skipped:
            self._done.add(item.nodeid)
            self._passed += not skipped
        elif not result.passed:
            self._fail(item.name, error)

    def pytest_exception_interact(self, node: Any, call: pytest.CallInfo[Any]) -> None:
        if call.when == "collect" and call.excinfo:
            error = call.excinfo.value
            self._fail("importing the tests", error.__cause__ or error)

    def conclude(self, said: str) -> None:
        """Returns only for a pass."""
        if self._failure:
            raise self._failure
        if self._examiner and self._examiner.link.broken:
            raise Outcome("closed", self._examiner.last_call())
        if not self._expected:
            raise Outcome(
                "error", f"no test was found to run. {shorten(said.strip(), 600)}".strip()
            )
        if missing := sorted(self._expected - self._done):
            raise Outcome("fail", f"{missing[0]} did not finish")
        if not self._passed:
            raise Outcome("error", "every test skipped itself")

    def _is_theirs(self, error: BaseException | None) -> bool:
        if self._examiner:
            return id(error) in self._examiner.link.places
        return error is not None and bool(self._place_of(error))

    def _fail(self, name: str, error: BaseException | None) -> None:
        if self._failure is None:
            self._failure = self._explain(error) if error else Outcome("fail", "it failed")
            detail = self._failure.fields["detail"]
            self._failure.fields["detail"] = shorten(name, 120) + (f": {detail}" if detail else "")

    def _explain(self, error: BaseException) -> Outcome:
        examiner = self._examiner
        call = examiner.link.last_call if examiner else None
        called = examiner.last_call() if examiner else ""
        if examiner and (examiner.link.broken or self._is_theirs(error)):
            return examiner.failure(called if call and call.error else "the answer", error)
        if self._is_theirs(error):
            return raised("the answer", error, self._place_of(error))
        if isinstance(error, (ModuleNotFoundError, pytest.FixtureLookupError)) or (
            isinstance(error, SyntaxError) and not self._expected
        ):
            return Outcome("error", f"the task's tests are broken: {describe_error(error)}")
        if isinstance(error, ImportError) and "cannot import name" in str(error):
            return Outcome("fail", f"the answer does not define {str(error).split()[3]}")
        returned = f"; {called} returned {show(call.result)}" if call and call.returned else ""
        if isinstance(error, pytest.fail.Exception):
            return Outcome("fail", shorten(str(error)) + returned)
        statement = _statement(error)
        if not isinstance(error, AssertionError):
            status = "memory" if isinstance(error, MemoryError) else "fail"
            return Outcome(status, f"`{statement}` raised {describe_error(error)}{returned}")
        if self._compared and self._compared[0] in statement:
            operator, left, right = self._compared
            if call and call.returned and operator in ("==", "is"):
                for actual, expected in ((left, right), (right, left)):
                    if actual is call.result:
                        return Outcome("fail", f"{called} {show_difference(actual, expected)}")
            compared = f"{show(left)} {operator} {show(right)}"
            return Outcome("fail", f"`{statement}` failed as {compared}{returned}")
        return Outcome("fail", f"`{statement}` failed{returned}")


def _statement(error: BaseException) -> str:
    """The innermost line of the tests' own files."""
    text, traceback = "", error.__traceback__
    while traceback:
        file = traceback.tb_frame.f_code.co_filename
        if os.path.basename(file).startswith(("test_", "conftest")) or file.endswith("_test.py"):
            text = linecache.getline(file, traceback.tb_lineno).strip()
        traceback = traceback.tb_next
    return shorten(text)
