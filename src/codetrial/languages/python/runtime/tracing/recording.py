"""Runs a project's tests, and tells each call of its functions that a passing test makes."""

from __future__ import annotations

import ast
import collections
import contextlib
import doctest
import functools
import importlib
import importlib.machinery
import marshal
import os
import random
import sys
import types
from collections.abc import Iterator
from typing import Any

from .. import checkout, main_program
from ..project.copies import TooSlow, deadline, describe, tell
from .lambdas import Unwritable
from .text import Writer

_HOOK = "_codetrial_watch"
_TEST_SECONDS = 2.0
_FIRST_CALLS, _MOST_CALLS = 8, 300
_FLAGS = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE | doctest.IGNORE_EXCEPTION_DETAIL


def main(payload: bytes, private: str) -> bytes:
    job = marshal.loads(payload)
    root = enter(job["layout"])
    recorder = _Recorder(root, job["functions"])
    recorder.install()
    random.seed(0)
    runs: dict[str, Any] = {"pytest": _pytest, "doctest": _doctests, "program": _program}
    runs[job["kind"]](recorder, job["on"])
    return b""


def enter(layout: dict[str, Any]) -> str:
    """Writes the project's copy, and makes it the one that is imported."""
    root = os.path.join(os.path.realpath(os.getcwd()), "project")
    os.environ.update(checkout.lay_out(layout, root))
    os.chdir(root)
    sys.path[:0] = [os.path.normpath(os.path.join(root, f)) for f in layout["import_folders"]]
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    return root


class _Recorder:
    def __init__(self, root: str, functions: dict[str, list[str]]) -> None:
        self.root, self.functions = root, functions
        self.failed = False
        self._calls: list[dict[str, Any]] | None = None
        self._counts: collections.Counter[object] = collections.Counter()
        self._told: collections.Counter[object] = collections.Counter()
        self._running: set[object] = set()
        self._watchers: set[object] = set()
        self._writing = False

    def install(self) -> None:
        """Each function is wrapped as it is defined, before any other code can get hold of it.

        So is a function that its decorators put in its place, since that is what callers see.
        """

        def source_to_code(_: object, data: bytes, path: str, *more: Any, **named: Any) -> Any:
            return self.compile(data, path)

        sys.modules["builtins"].__dict__[_HOOK] = lambda *key: functools.partial(self._watch, key)
        importlib.machinery.SourceFileLoader.source_to_code = source_to_code  # type: ignore[assignment,method-assign]

    def compile(self, data: bytes, path: str) -> Any:
        names = self.functions.get(os.path.relpath(path, self.root))
        if not names:
            return compile(data, path, "exec", dont_inherit=True)
        module = ast.parse(data, path)
        for node in module.body:
            if isinstance(node, ast.FunctionDef) and node.name in names:
                key = os.path.relpath(path, self.root), node.name
                hook = ast.Call(ast.Name(_HOOK, ast.Load()), [*map(ast.Constant, key)], [])
                ast.fix_missing_locations(ast.copy_location(hook, node))
                inner = node.decorator_list
                node.decorator_list = [hook, *inner, hook] if inner else [hook]
        return compile(module, path, "exec", dont_inherit=True)

    @contextlib.contextmanager
    def test(self, name: str, example: int = -1) -> Iterator[None]:
        """A test that is only slow has not failed, and what it did in its time counts."""
        calls = self._calls = []
        self.failed = False
        self._counts.clear()
        try:
            with contextlib.suppress(TooSlow), deadline(_TEST_SECONDS):
                yield
        finally:
            self._calls = None
        tell(event="failed" if self.failed else "passed", test=name)
        for call in () if self.failed else calls:
            key = call["path"], call["name"], call["direct"]
            self._told[key] += 1
            if self._told[key] <= _MOST_CALLS:
                tell(event="call", test=name, example=example, **call)

    def _watch(self, key: tuple[str, str], function: Any) -> Any:
        if not isinstance(function, types.FunctionType) or function in self._watchers:
            return function
        counts, running = self._counts, self._running

        @functools.wraps(function)
        def watched(*positional: Any, **named: Any) -> Any:
            # What a function passes to itself may be no business of its callers.
            if key in running or self._writing or self._calls is None:
                return function(*positional, **named)
            count = counts[key] = counts[key] + 1
            # Of a long loop, the first calls and ever fewer of the rest.
            wanted = count <= _FIRST_CALLS or not count & (count - 1)
            call = self._note(key, positional, named) if wanted else None
            running.add(key)
            try:
                result = function(*positional, **named)
            finally:
                running.discard(key)
            if call:
                with self._quietly({}):
                    call["returns"] = Writer(self.root, result=True).outcome(result)
            return result

        self._watchers.add(watched)
        return watched

    def _note(self, key: tuple[str, str], positional: Any, named: Any) -> dict[str, Any]:
        caller = os.path.relpath(sys._getframe(2).f_code.co_filename or ".", self.root)
        call: dict[str, Any] = {"path": key[0], "name": key[1]}
        call["direct"] = caller not in self.functions
        with self._quietly(call):
            writer = Writer(self.root)
            call["arguments"] = writer.arguments(positional, named)
            call.update(imports=sorted(writer.imports), needs=sorted(writer.needs))
        if self._calls is not None:
            self._calls.append(call)
        return call

    @contextlib.contextmanager
    def _quietly(self, call: dict[str, Any]) -> Iterator[None]:
        self._writing = True
        try:
            yield
        except Exception as error:
            what = error if isinstance(error, Unwritable) else "an object"
            call["fault"] = f"its arguments cannot be written down: {what}"
        finally:
            self._writing = False


def _pytest(recorder: _Recorder, files: list[str]) -> None:
    import pytest

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_runtest_protocol(self, item: Any) -> Iterator[None]:
            with recorder.test(item.nodeid):
                yield

        def pytest_exception_interact(self, node: Any, call: Any) -> None:
            if not call.excinfo.errisinstance(TooSlow):
                recorder.failed = True
                error = call.excinfo.value
                tell(event="trouble", test=node.nodeid, fault=describe(error.__cause__ or error))

    options = ["-q", "--assert=plain", "--tb=no", "--continue-on-collection-errors", "-s"]
    options += ["-o", "addopts=", "-o", "filterwarnings=", "-p", "no:cacheprovider"]
    pytest.main([*options, *(f"./{file}" for file in files)], plugins=[Plugin()])


def _doctests(recorder: _Recorder, modules: dict[str, str]) -> None:
    """Each path has its module's name, or none for a text file."""
    for path, name in modules.items():
        try:
            with deadline(10 * _TEST_SECONDS):
                found = _doctests_in(path, name)
        except BaseException as error:
            tell(event="trouble", test=path, fault=describe(error))
            continue
        for test in found:
            _Doctests(recorder).run(test, out=len)


def _doctests_in(path: str, name: str) -> list[doctest.DocTest]:
    if name:
        return doctest.DocTestFinder().find(importlib.import_module(name))
    with open(path, encoding="utf-8") as file:
        text = file.read().replace("```", "\n")
    return [doctest.DocTestParser().get_doctest(text, {"__name__": "__main__"}, path, path, 0)]


class _Doctests(doctest.DocTestRunner):
    """Each example counts as a test of its own."""

    def __init__(self, recorder: _Recorder) -> None:
        super().__init__(verbose=False, optionflags=_FLAGS)
        self._recorder, self._open = recorder, contextlib.ExitStack()

    def report_start(self, out: Any, test: Any, example: Any) -> None:
        self._open.close()
        self._open.enter_context(self._recorder.test(test.name, example.lineno))

    def report_success(self, *_: Any) -> None:
        self._open.close()

    def report_failure(self, *_: Any) -> None:
        self._recorder.failed = True
        self._open.close()

    report_unexpected_exception = report_failure  # type: ignore[assignment]


def _program(recorder: _Recorder, test: dict[str, str]) -> None:
    main_program.prepare(test["input"].encode())
    with recorder.test(test["name"]), contextlib.suppress(SystemExit):
        eval(test["call"], vars(importlib.import_module(test["module"])))
