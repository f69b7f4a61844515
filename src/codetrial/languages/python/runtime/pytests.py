"""The examiner for ordinary pytest files, run by pytest itself."""

from __future__ import annotations

import contextlib
import inspect
import io
import marshal
import os
import sys
from collections.abc import Callable
from importlib.machinery import ModuleSpec
from typing import Any

import pytest
from _pytest.config import default_plugins

from .examining import Examiner, Outcome, raised, report
from .link import surroundings
from .link.calls import shorten
from .link.link import Link
from .loading import Answer, DoesNotCompile, module_name, write_files
from .recording import Recorder

_UNUSED_PLUGINS = (
    "doctest", "faulthandler", "junitxml", "pastebin", "setuponly",
    "setupplan", "stepwise", "terminalprogress", "threadexception", "unraisableexception",
)  # fmt: skip
# These are slow to start, so each is loaded only for tests that mention what needs it.
_NEEDED_FOR = {"cacheprovider": "cache", "debugging": "unittest"}


def main(payload: bytes, private: str) -> bytes:
    return report(lambda: _examine(marshal.loads(payload), private))


def _examine(job: dict[str, Any], private: str) -> None:
    # With an __init__.py the tests are a package, which needs a name and a folder to be found in.
    folder = os.path.join(private, os.urandom(16).hex(), "hidden_tests")
    os.makedirs(folder)
    sys.path.append(folder)
    sources = {name: text for name, text in job["files"].items() if name.endswith(".py")}
    write_files({"pytest.ini": "", **sources}, folder)
    write_files(
        {n: text for n, text in job["files"].items() if n not in sources}, folder, "latin-1"
    )
    recorder, *more = (
        _reach_answer(job, private) if job["answer"] is None else _load_answer_here(job)
    )
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    options = [f"--rootdir={folder}", f"--confcutdir={folder}", "-c", f"{folder}/pytest.ini"]
    options += [f"--basetemp={os.getcwd()}/pytest", "-x", "-s", "--tb=no", "-qq", "--no-header"]
    source = "".join(sources.values())
    unused = [*_UNUSED_PLUGINS, *(name for name, word in _NEEDED_FOR.items() if word not in source)]
    options += [word for name in unused for word in ("-p", f"no:{name}")]
    options += ["-m", job["marker"]] if job["marker"] else []
    with (
        contextlib.redirect_stdout(io.StringIO()),
        contextlib.redirect_stderr(io.StringIO()) as said,
    ):
        paths = (f"{folder}/{name}" for name in job["tests"])
        pytest.main([*options, *paths], [recorder, _Coroutines(), *more])
    recorder.conclude(said.getvalue().replace(folder, "."))


def _reach_answer(job: dict[str, Any], private: str) -> tuple[Recorder, _Lifetimes]:
    examiner = Examiner(threads=True)
    source = examiner.link.objects.test_source = "".join(job["files"].values())
    side = surroundings.ExaminerSide(source)
    examiner.link.outgoing, examiner.link.incoming = side.outgoing, side.incoming
    module = examiner.load((), surroundings.wanted_by(source))
    sys.modules[module_name(job["main_file"])] = module
    others = {module_name(name) for name in job["answer_files"] if name.endswith(".py")}
    sys.meta_path.append(_RemoteModules(others, lambda name: examiner.link.request("module", name)))
    sys.addaudithook(_link_trap(os.getcwd(), private))
    return Recorder(examiner, lambda _: ""), _Lifetimes(examiner.link)


def _load_answer_here(job: dict[str, Any]) -> tuple[Recorder]:
    answer = Answer(job["answer"], job["main_file"])
    try:
        answer.load()
    except DoesNotCompile as error:
        raise Outcome("compile_error", shorten(str(error), 600)) from None
    except BaseException as error:
        raise raised("loading the answer", error, answer.place_of(error)) from None
    return (Recorder(None, answer.place_of),)


class _Coroutines:
    """Runs `async def` tests, which pytest would fail for want of a plugin."""

    def pytest_pyfunc_call(self, pyfuncitem: pytest.Function) -> bool | None:
        if not inspect.iscoroutinefunction(pyfuncitem.obj):
            return None
        import asyncio

        names = pyfuncitem._fixtureinfo.argnames
        asyncio.run(pyfuncitem.obj(**{name: pyfuncitem.funcargs[name] for name in names}))
        return True


class _Lifetimes:
    """Tells the link what outlives a test: the files' imports, and the wider fixtures."""

    def __init__(self, link: Link) -> None:
        self._link = link
        link.lasting = True

    def pytest_collection_finish(self) -> None:
        self._link.lasting = False

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any) -> Any:
        before, self._link.lasting = self._link.lasting, fixturedef.scope != "function"
        yield
        self._link.lasting = before


class _RemoteModules:
    """Imports the answer's other modules in its own process."""

    def __init__(self, names: set[str], fetch: Callable[[str], Any]) -> None:
        self._names, self._fetch = names, fetch

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in self._names else None  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: Any) -> None:
        sys.modules[module.__name__] = self._fetch(module.__name__)


def _link_trap(shared: str, private: str) -> Callable[[str, tuple[Any, ...]], None]:
    """A second guard, for a test that has told the answer where its files are."""

    def hook(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and isinstance(arguments[0], (str, bytes, os.PathLike)):
            path = os.path.abspath(os.fsdecode(arguments[0]))
            inside = path.startswith(shared + "/")
            if inside and os.path.realpath(path).startswith((private, "/proc")):
                raise PermissionError(f"{path} is a link out of the scratch folder")

    return hook


# Imported here, in the fork server, so that no fork pays for them.
for _name in default_plugins:
    __import__(f"_pytest.{_name}")
