"""Runs a unittest class in the answer's own module, where its mocks can reach the answer.

A pass is a success for every test, with the framework unchanged, signed with the job's token.
"""

from __future__ import annotations

import ast
import fcntl
import json
import marshal
import os
import random
import sys
import types
import unittest
import unittest.mock
from typing import Any

from .examining import Outcome, describe_error, raised
from .link.calls import shorten
from .loading import Answer, DoesNotCompile, collect_less, module_name, write_files
from .shadowing import unshadowed
from .tampering import Framework, watch_assertions, watched
from .wildcards import holds_a_wildcard

_CHANNEL = 3
_FILE = "<tests>"
# Held apart, since a test may leave any of these patched.
_dumps, _write, _exit, _getpid = json.JSONEncoder().encode, os.write, os._exit, os.getpid


def main(payload: bytes, private: str) -> bytes:
    job = marshal.loads(payload)
    token, process = job.pop("token"), _getpid()
    channel = fcntl.fcntl(_CHANNEL, fcntl.F_DUPFD_CLOEXEC, 512)
    os.close(_CHANNEL)
    try:
        _examine(job)
        fields = {"status": "pass", "message": token}
    except Outcome as outcome:
        fields = outcome.fields
    fields = {name: text.encode(errors="replace").decode() for name, text in fields.items()}
    # A child that the answer forked has no say.
    if _getpid() == process:
        _write(channel, _dumps(fields).encode())
    _exit(0)


def _examine(job: dict[str, Any]) -> None:
    answer = Answer(job["files"], job["main_file"])
    module = _new_module(job["files"], job["main_file"])
    try:
        compile(job["source"], _FILE, "exec", dont_inherit=True)
        exec(compile(job["prelude"], "<prelude>", "exec", dont_inherit=True), vars(module))
        # NumPy loads it on first use, which would be too late to see that it has been changed.
        if "numpy" in sys.modules and "testing" in job["source"]:
            __import__("numpy.testing")
    except Exception as error:
        raise Outcome("error", f"the task cannot be set up: {describe_error(error)}") from None
    expected = _test_names(job["source"], job["test_class"])
    given = set(vars(module))
    result = _Result(answer, str(module.__file__), job["source"])
    _load(answer, module, job["takes"], result)
    result.check_framework()
    try:
        tests = unshadowed(job["source"], vars(module), given)
        exec(compile(tests, _FILE, "exec", dont_inherit=True), vars(module))
        suite = unittest.TestLoader().loadTestsFromTestCase(vars(module)[job["test_class"]])
        expected |= {_name(test) for test in suite}
        suite.run(result)
    except BaseException as error:
        result.fail("loading the tests", error)
    result.check_framework()
    if result.failure:
        raise result.failure
    if missing := sorted(expected - result.passed):
        raise Outcome("fail", f"{missing[0]} did not finish")
    if not expected:
        raise Outcome("error", "no test was found to run")


def _new_module(files: dict[str, str], main_file: str) -> types.ModuleType:
    write_files(files, os.getcwd())
    sys.path.append(os.getcwd())
    sys.dont_write_bytecode = True
    os.environ["MPLBACKEND"] = "Agg"
    collect_less()
    module = sys.modules[module_name(main_file)] = types.ModuleType(module_name(main_file))
    module.__file__ = os.path.abspath(main_file)
    return module


def _load(
    answer: Answer, module: types.ModuleType, takes: tuple[str, ...], result: _Result
) -> None:
    names = vars(module)
    for name in takes:
        names.pop(name, None)
    # The same answer must get the same verdict every time.
    random.seed(0)
    if "numpy" in sys.modules:
        sys.modules["numpy"].random.seed(0)
    try:
        exec(answer.compile(), names)
    except DoesNotCompile as error:
        raise Outcome("compile_error", shorten(str(error), 600)) from None
    except BaseException as error:
        raise raised("loading the answer", error, answer.place_of(error)) from None
    for name in takes:
        if name not in names:
            raise Outcome("fail", f"the answer does not define {name}")
        names[name] = watched(names[name], result.check_call)


def _test_names(source: str, test_class: str) -> set[str]:
    """From the source, before the answer has had a chance to change the loader."""
    classes = [node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]
    members = {node.name: node.body for node in classes}.get(test_class, [])
    return {m.name for m in members if isinstance(m, ast.FunctionDef) and m.name.startswith("test")}


def _name(test: Any) -> str:
    return str(getattr(test, "_testMethodName", test))


class _Result(unittest.TestResult):
    def __init__(self, answer: Answer, answer_file: str, source: str) -> None:
        super().__init__()
        self.passed: set[str] = set()
        self.failure: Outcome | None = None
        self._answer, self._answer_file = answer, answer_file
        self._lines = source.replace("\r\n", "\n").replace("\r", "\n").split("\n")
        watch_assertions(lambda values: self._check_values(values, only_its_own=True))
        self._framework = Framework()

    def check_framework(self) -> None:
        if changed := self._framework.changed():
            self.reject(f"the answer replaces {changed}, which the tests rely on")

    def check_call(self, returned: Any) -> None:
        self.check_framework()
        self._check_values(returned, only_its_own=False)

    def _check_values(self, values: Any, *, only_its_own: bool) -> None:
        if holds_a_wildcard(values, self._answer_file, only_its_own=only_its_own):
            self.reject("the answer returns an object that claims to match anything")

    def reject(self, detail: str) -> None:
        self.failure = self.failure or Outcome("fail", detail)
        self.stop()

    def fail(self, name: str, error: BaseException) -> None:
        if self.failure is None:
            self.failure = self._explain(shorten(name, 120), error)
        self.stop()

    def addSuccess(self, test: Any) -> None:
        self.check_framework()
        self.passed.add(_name(test))

    def addExpectedFailure(self, test: Any, err: Any) -> None:
        self.addSuccess(test)

    def addError(self, test: Any, err: Any) -> None:
        self.fail(_name(test), err[1])

    def addFailure(self, test: Any, err: Any) -> None:
        self.fail(_name(test), err[1])

    def addSubTest(self, test: Any, subtest: Any, err: Any) -> None:
        if err:
            self.fail(_name(test), err[1])

    def addSkip(self, test: Any, reason: str) -> None:
        """An answer can raise SkipTest too, so only a decorator's skip is let by."""
        if getattr(getattr(test, _name(test), None), "__unittest_skip__", False):
            self.addSuccess(test)
        else:
            self.reject(f"{_name(test)} was skipped: {shorten(str(reason))}")

    def _explain(self, name: str, error: BaseException) -> Outcome:
        if place := self._answer.place_of(error):
            return raised(f"{name}: the answer", error, place)
        statement, traceback = "", error.__traceback__
        while traceback:
            if traceback.tb_frame.f_code.co_filename == _FILE:
                statement = "".join(self._lines[traceback.tb_lineno - 1 :][:1]).strip()
            traceback = traceback.tb_next
        doing = f"{name}: `{shorten(statement)}`" if statement else name
        if not isinstance(error, AssertionError):
            return raised(doing, error, "")
        said = describe_error(error).partition(": ")[2].partition("\n\n")[0].strip()
        return Outcome("fail", f"{doing} failed" + (f": {said}" if said else ""))
