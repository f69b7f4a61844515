"""Runs a project's own tests, with its own pytest settings, on a copy of it."""

from __future__ import annotations

import contextlib
import importlib.util
import marshal
import os
import re
import time
import warnings
from collections.abc import Iterator
from typing import Any

import pytest

from ..link.calls import shorten
from .copies import TooSlow, deadline, describe, tell, unpack


def main(payload: bytes, private: str) -> bytes:
    job = marshal.loads(payload)
    root = unpack(job)
    options = ["-q", "--tb=short", "--color=no", "--continue-on-collection-errors"]
    options.append("--maxfail=1" if job["first_failure"] else "--maxfail=0")
    options += [f"--ignore={name}" for name in job["left_out"] if os.path.exists(name)]
    # Both would take the tests out of sight: to other processes, or to another tracer.
    plugins = {"xdist": "--numprocesses=0", "pytest_cov": "--no-cov"}
    options += [flag for name, flag in plugins.items() if importlib.util.find_spec(name)]
    with _coverage(root, job["measured"]):
        status = pytest.main(options, [_Listener(root, job)])
    tell(event="end", number=int(status))
    return b""


@contextlib.contextmanager
def _coverage(root: str, names: list[str]) -> Iterator[None]:
    if not names:
        yield
        return
    import coverage

    tracer = coverage.Coverage(data_file=None, config_file=False, include=[f"{root}/*"])
    # The project's settings may turn a warning into an error.
    tracer.set_option("run:disable_warnings", ["no-ctracer", "no-data-collected"])
    tracer.start()
    yield
    tracer.stop()
    warnings.simplefilter("ignore")
    for name in names:
        with contextlib.suppress(coverage.CoverageException):
            _, statements, _, missed, _ = tracer.analysis2(os.path.join(root, name))
            tell(event="coverage", path=name, lines=statements, missed=missed)


class _Listener:
    def __init__(self, root: str, job: dict[str, Any]) -> None:
        self._root = root
        self._seconds = job["seconds"]
        self._unknown = job["unknown"]
        self._left_out = set(job["left_out"])
        self._began = 0.0
        self._cause = ""
        self._place: dict[str, Any] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_load_initial_conftests(self, args: list[str]) -> None:
        """Drops the options of absent plugins, with their values, from the project's `addopts`."""
        takes_value = {word for word in self._unknown if word[0] == "-" and "=" not in word}
        args[:] = [
            word
            for before, word in zip(["", *args], args)
            if word not in self._unknown and (before not in takes_value or word.startswith("-"))
        ]

    def pytest_collection_modifyitems(self, items: list[Any]) -> None:
        items[:] = [item for item in items if item.nodeid not in self._left_out]

    def pytest_collectstart(self, collector: Any) -> None:
        if isinstance(collector, pytest.Module):
            tell(event="start", name=collector.nodeid, path=collector.nodeid, number=1)

    def pytest_collectreport(self, report: Any) -> None:
        path = report.nodeid.partition("::")[0]
        if report.failed:
            tell(event="broken", name=report.nodeid, path=path, number=1, text=_cause(report))
        elif report.skipped:
            tell(event="skipped", name=report.nodeid)

    def pytest_runtest_logstart(self, nodeid: str, location: Any) -> None:
        self._began = time.process_time()
        self._place = {"name": nodeid, "path": location[0], "number": (location[1] or 0) + 1}
        tell(event="start", **self._place)

    def pytest_keyboard_interrupt(self, excinfo: Any) -> None:
        """Also called for `pytest.exit`, which may choose a status of 0."""
        if not excinfo.errisinstance(pytest.Session.Interrupted):
            text = f"it stopped pytest ({describe(excinfo.value)}), so the later tests did not run"
            tell(event="failed", text=text, **self._place)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self) -> Iterator[None]:
        with deadline(self._seconds):
            yield

    pytest_runtest_setup = pytest_runtest_teardown = pytest_runtest_call

    def pytest_runtest_makereport(self, call: Any) -> None:
        is_slow = call.excinfo is not None and call.excinfo.errisinstance(TooSlow)
        self._cause = f"it did not finish {call.excinfo.value}" if is_slow else ""

    def pytest_runtest_logreport(self, report: Any) -> None:
        if report.failed:
            path, line = report.location[0], (report.location[1] or 0) + 1
            text = self._cause or _cause(report).replace(f"{self._root}/", "")
            tell(event="failed", name=report.nodeid, path=path, number=line, text=text)
        elif report.skipped:
            tell(event="skipped", name=report.nodeid)
        elif report.when == "call":
            tell(event="passed", name=report.nodeid, seconds=time.process_time() - self._began)


def _cause(report: Any) -> str:
    if hasattr(report.longrepr, "reprlocation_lines"):
        # A doctest. Its example comes first, and then what was wrong with it.
        told = re.split(r"(?m)^(?:\d+|\?\?\?) .*\n", report.longreprtext)[-1]
        return shorten(" ".join(re.split(r"\nTraceback |\n\n", told)[0].split()))
    crash = getattr(report.longrepr, "reprcrash", None)
    if crash is not None and crash.message.strip():
        return shorten(crash.message.strip().splitlines()[0])
    lines = report.longreprtext.strip().splitlines() or [""]
    marked = [line[1:].strip() for line in lines if line.startswith("E ")]
    return shorten((marked or lines)[-1])
