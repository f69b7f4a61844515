"""Reads a repository's commits, and parts each into its tests and the change that they test."""

import datetime
import os
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Self

from codetrial.builders.base import Unfit
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.git import GitFailed, run_git
from codetrial.core.sources import Changes, Files
from codetrial.repositories.diffs import changes_between, write_patch
from codetrial.repositories.fixtures import Fixtures
from codetrial.repositories.origins import read_commit
from codetrial.repositories.paths import TestPaths, is_runner_setting, runner_section

_PROSE = (".md", ".rst")
_MOST_FILES = 100
_LAST_SECOND = 253_402_300_799
"""Of the year 9999."""


class Commit(NamedTuple):
    id: str
    parent: str
    date: str
    """The author's, which a rebase does not move."""
    message: str

    @property
    def task_id(self) -> str:
        return f"{self.date}-{self.id[:10]}"


@dataclass(frozen=True, slots=True)
class Change:
    before: Files
    tests: Changes
    code: Changes

    @property
    def test_patch(self) -> str:
        return write_patch(self.before, self.tests)

    @property
    def reference_patch(self) -> str:
        return write_patch(self.before, self.code)


@dataclass(frozen=True, slots=True)
class History:
    folder: Path
    prefix: str
    """Of the project's folder, where the repository holds more than the project."""

    @classmethod
    def at(cls, name: str) -> Self:
        folder = expanded(name)
        if not folder.is_dir():
            raise InputError(f"{name}: there is no such folder. Name a git repository's clone.")
        try:
            prefix = run_git(folder, "rev-parse", "--show-prefix").removesuffix(b"\n")
        except GitFailed as error:
            raise InputError(f"{name} has no history to read ({error}). Name a clone.") from None
        return cls(folder, os.fsdecode(prefix))

    def commits(self) -> list[Commit]:
        """Newest first. A merge is left out, and the commits that it brings in are not."""
        layout = ("--encoding=UTF-8", "--format=%x00%H %P %at%n%B%x00")
        try:
            within = ["--", "."] if self.prefix else ["--"]
            listing = run_git(self.folder, "rev-list", "--no-merges", *layout, "HEAD", *within)
        except GitFailed as error:
            raise InputError(f"{self.folder} has no commit to read ({error}).") from None
        commits = []
        for entry in listing.decode(errors="replace").split("\0")[1::2]:
            head, _, message = entry.partition("\n")
            commit, parent, time = head.split(" ")
            seconds = min(int(time), _LAST_SECOND) if time.isdigit() else 0
            day = datetime.datetime.fromtimestamp(seconds, datetime.UTC).date()
            commits.append(Commit(commit, parent, day.isoformat(), message.strip()))
        return commits

    def change(self, commit: Commit) -> Change:
        if not commit.parent:
            raise Unfit("there is no commit before it")
        trees = [f"{name}:{self.prefix}" for name in (commit.parent, commit.id)]
        flags = ("-r", "-z", "--name-only", "--no-renames", "--relative")
        listing = run_git(self.folder, "diff-tree", *flags, commit.parent, commit.id)
        names = [os.fsdecode(name) for name in listing.split(b"\0") if name]
        # Reading both trees is slow, and most commits can be ruled out by their names alone.
        if not any("test" in name.lower() for name in names):
            raise Unfit("it changes no test")
        if len(names) > _MOST_FILES:
            raise Unfit(f"it changes more than {_MOST_FILES} files")
        return _parted(*(read_commit(self.folder, tree) for tree in trees))


def _parted(before: Files, after: Files) -> Change:
    paths, changes = TestPaths([*before, *after]), changes_between(before, after)
    # No answer could guess what these are to hold, so they come with the tests.
    fixtures = Fixtures(before | after, paths)
    tests = {
        name: file
        for name, file in changes.items()
        if name in paths
        or is_runner_setting(name)
        or fixtures.has(name, is_new=name not in before)
        or runner_section(name, file) != runner_section(name, before.get(name))
    }
    code = {name: file for name, file in changes.items() if name not in tests}
    if not any(name in paths and file for name, file in tests.items()):
        raise Unfit("it changes no test")
    if all(name.endswith(_PROSE) for name in code):
        raise Unfit("it changes no code")
    return Change(before, tests, code)
