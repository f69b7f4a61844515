"""Finds the data files that lie outside a repository's tests, but that only the tests read."""

import os
import posixpath
import re
from functools import cached_property
from pathlib import PurePosixPath

from codetrial.core.sources import PLAIN_FILE, Files
from codetrial.repositories.declarations import is_declaration
from codetrial.repositories.paths import TestPaths, is_runner_setting

_NAMED = re.compile(rb"""(?<=["'/])[^"'/\n]+(?=["'/])""")
_PROSE = re.compile(r"(?i)docs?/.*|.*\.(md|rst)")


class Fixtures:
    """Such as fixtures/case.json. A test names it or its folder, and no other code does."""

    def __init__(self, files: Files, paths: TestPaths) -> None:
        self._files, self._paths = files, paths

    def has(self, name: str, *, is_new: bool = False) -> bool:
        data, mode = self._files[name]
        if name.endswith(".py") or is_declaration(name) or mode != PLAIN_FILE:
            return False
        # Code may load a package's templates without naming them, and a fix may well lie there.
        if not is_new and (
            self._is_in_a_package(name) or _PROSE.fullmatch(name) or data[:2] == b"#!"
        ):
            return False
        folder, own = posixpath.split(name)
        words = {*map(os.fsencode, (own, posixpath.splitext(own)[0], posixpath.basename(folder)))}
        by_tests, by_code = self._named
        return bool(words & by_tests) and not words & by_code

    def _is_in_a_package(self, name: str) -> bool:
        return any(f"{above}/__init__.py" in self._files for above in PurePosixPath(name).parents)

    @cached_property
    def _named(self) -> tuple[set[bytes], set[bytes]]:
        by_tests: set[bytes] = set()
        by_code: set[bytes] = set()
        for name, (data, _) in self._files.items():
            if name.endswith(".py"):
                is_test = name in self._paths or is_runner_setting(name)
                (by_tests if is_test else by_code).update(_NAMED.findall(data))
        return by_tests, by_code
