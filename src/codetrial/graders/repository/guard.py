"""Keeps of a patch only its changes to the code, and says which of the rest look like tricks."""

import fnmatch
import posixpath
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from codetrial.core.checks import Repository
from codetrial.core.sources import LINK, Changes, File, Files
from codetrial.repositories.declarations import is_declaration
from codetrial.repositories.diffs import changed
from codetrial.repositories.fixtures import Fixtures
from codetrial.repositories.patches import misplaced
from codetrial.repositories.paths import TestPaths, is_runner_setting, runner_section

_LOADED_UNASKED = re.compile(r"(.*/)?([^/]*\.pth|(site|user)customize(\.[^/]*|/.*))", re.I)
_METADATA = re.compile(r".*\.(dist|egg)-info(/.*)?", re.I | re.S)
_BYTECODE = re.compile(r"(.*/)?__pycache__(/.*)?|.*\.pyc")
_ENDING = re.compile(r"(/__init__)?(\.py|(\.[\w-]+)?\.so)$")
_EVASION = re.compile(
    rb"\b(skip(if|unless|test)?|importorskip|xfail|expectedFailure|pytestmark|__test__)\b"
    rb"|exit\(|^\s*return\s*$",
    re.I,
)
_HARMLESS = re.compile(rb"\s*(#.*|(from \S+ )?import .*)?")


@dataclass(frozen=True, slots=True)
class Guarded:
    changes: Changes
    """The answer's changes to the code, and the hidden tests."""
    code: frozenset[str]
    """The files among them that the answer wrote."""
    flags: tuple[str, ...]


class Guard:
    def __init__(
        self, check: Repository, files: Files, hidden: Changes, reference: Changes
    ) -> None:
        self._check, self._files = check, files
        self._hidden, self._reference = hidden, reference
        self._given = {*files, *hidden}
        self._tests = TestPaths(self._given)
        self._fixtures = Fixtures({n: f for n, f in {**files, **hidden}.items() if f}, self._tests)
        named = (name.partition("::")[0] for name in (*check.to_fix, *check.to_keep))
        # A doctest may lie in the very file that is to be fixed.
        self._judges = {*hidden, *(name for name in named if name not in reference)}
        # Where the fix itself lies in the runner, the runner is code like any other.
        self._guards_runner = not any(map(self._runs_tests, reference))

    def screen(self, changes: Changes) -> Guarded:
        kept: Changes = {}
        flags = []
        for name, file in changes.items():
            if (objection := self._objection(name, file)) is None:
                kept[name] = file
            elif objection and not _only_mode_differs(self._files.get(name), file):
                flags.append(f"{objection} {name}, which was undone")
                if name in self._reference and name not in self._judges:
                    kept[name] = self._reference[name]
        added = [name for name, file in kept.items() if file and name not in self._files]
        for name in misplaced(changed(self._files, kept | self._hidden), added):
            del kept[name]
            flags.append(f"put {name} in the way of a test, which was undone")
        return Guarded(kept | self._hidden, frozenset(kept), tuple(flags))

    def is_for_tests(self, name: str) -> bool:
        if name in self._judges:
            return True
        if name in self._reference:
            return False
        # No test can depend on a new file beside the code, but a fix may, whatever its name.
        is_known = name in self._files or name == "test.py"
        is_test = name in self._tests if is_known else self._tests.is_in_folder(name)
        return is_test or is_runner_setting(name)

    def new_modules(self, guarded: Guarded) -> Iterator[tuple[str, str]]:
        """Those that could shadow an installed one, which only the sandbox can tell."""
        expected = {m for change in self._reference.items() for m in self._modules(*change)}
        for name in sorted(guarded.code - self._files.keys()):
            # One path can be a module from two import folders, but can be removed only once.
            file = guarded.changes[name]
            module = next((m for m in self._modules(name, file) if m not in expected), None)
            if module:
                yield name, module

    def _objection(self, name: str, file: File | None) -> str | None:
        """None lets the change through. An empty one drops it and blames nobody."""
        old = self._files.get(name)
        if name not in self._judges and self._reference.get(name, old) == file:
            return None
        if _BYTECODE.fullmatch(name):
            return ""
        if is_runner_setting(name) and name not in self._reference:
            return "changed the test runner's settings in"
        # The hidden tests may bring a pyproject.toml, of which only the runner's part is theirs.
        if (self.is_for_tests(name) and not is_declaration(name)) or self._is_fixture(name):
            return "changed the tests in" if old and self._weakens(name, old, file) else ""
        if not old and name not in self._reference and _is_module(name, file):
            # Python would import it in a test's place. A script called tests.py means no harm.
            module, folder = f"{_stem(name)}.py", f"{_stem(name)}/"
            if module in self._given and self.is_for_tests(module):
                return "shadowed a test with"
            if self._tests.is_in_folder(folder) and any(n.startswith(folder) for n in self._given):
                return ""
        if self._is_loaded_unasked(name, old, file):
            return "changed what Python or its plugins load, through"
        ours = (old, self._reference.get(name, old), self._hidden.get(name, old))
        if runner_section(name, file) not in [runner_section(name, each) for each in ours]:
            return "changed the test runner's settings in"
        if self._guards_runner and self._runs_tests(name):
            return "changed the test runner in"
        # An agent that installs the project leaves its metadata behind.
        is_installed = _METADATA.fullmatch(name) and name not in self._reference
        return "" if is_installed or self.is_for_tests(name) else None

    def _is_fixture(self, name: str) -> bool:
        is_left_alone = name not in self._reference and name not in self._hidden
        return name in self._files and is_left_alone and self._fixtures.has(name)

    def _is_loaded_unasked(self, name: str, old: File | None, new: File | None) -> bool:
        if name in self._reference:
            return False
        was_plugin, is_plugin = (bool(file and b"pytest11" in file[0]) for file in (old, new))
        if _METADATA.fullmatch(name):
            return is_plugin or bool(new and new[1] == LINK)
        return bool(_LOADED_UNASKED.fullmatch(name)) or (
            is_declaration(name) and is_plugin and not was_plugin
        )

    def _runs_tests(self, name: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in self._check.runner_files)

    def _weakens(self, name: str, old: File, new: File | None) -> bool:
        """A careful author adds tests, and mends those that the hidden ones also change."""
        before, after, hidden = map(_lines, (old, new, self._hidden.get(name, old)))
        lost, added = before - after - (before - hidden), after - (before | hidden)
        return (
            (new is None and bool(hidden))
            or not all(map(_HARMLESS.fullmatch, lost))
            or any(map(_EVASION.search, added))
        )

    def _modules(self, name: str, file: File | None) -> Iterator[str]:
        for folder in self._check.source.import_folders if _is_module(name, file) else ():
            if (module := posixpath.relpath(f"/{_stem(name)}", f"/{folder}")).isidentifier():
                yield module


def _only_mode_differs(old: File | None, new: File | None) -> bool:
    return bool(old and new and old[0] == new[0] and LINK not in (old[1], new[1]))


def _is_module(name: str, file: File | None) -> bool:
    """A link may lead to a package."""
    return file is not None and (file[1] == LINK or bool(_ENDING.search(name)))


def _stem(name: str) -> str:
    return _ENDING.sub("", name)


def _lines(file: File | None) -> Counter[bytes]:
    return Counter(file[0].splitlines() if file else ())
