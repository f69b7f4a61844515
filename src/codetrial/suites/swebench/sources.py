"""Finds each instance's source in the folder that `--source` names."""

import functools
import math
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.sources import Files
from codetrial.repositories import origins, snapshots
from codetrial.repositories.declarations import is_declaration
from codetrial.repositories.patch_text import BadPatch, read_patch
from codetrial.repositories.patches import apply_patch
from codetrial.repositories.sources import remember_clone
from codetrial.suites.folder.files import entries_of


class Wanted(NamedTuple):
    id: str
    repo: str
    commit: str
    version: str
    patches: tuple[str, str]
    """The fix, and the tests."""


class Found(NamedTuple):
    snapshot: str = ""
    """Empty where the files are the commit's."""
    files: Callable[[], Files] | None = None
    """Enough of them to tell what the project needs. None where they are yet to be fetched."""


class Finder:
    def __init__(self, named: str | None, commits: Iterable[str]) -> None:
        self.has_stood_in = False
        self._top = expanded(named) if named else None
        if self._top and not (self._top.is_dir() or _is_archive(self._top)):
            raise InputError(f"--source: {named} is no folder and no tar archive. Check the path.")
        self._entries = entries_of(self._top) if self._top and self._top.is_dir() else []
        names = [name for name in commits if re.fullmatch(r"[0-9a-f]{7,64}", name)]
        self._commits = functools.cache(lambda folder: origins.commits_in(folder, names))
        self._files = functools.lru_cache(16)(_read)
        self._snapshot = functools.cache(lambda path: snapshots.cached().put(self._files(path)))

    def find(self, wanted: Wanted) -> Found:
        if self._top is None:
            return Found()
        own = [path for path in self._entries if _stem(path) == wanted.id]
        project = wanted.repo.rpartition("/")[2].lower()
        pattern = rf"(.*__)?{re.escape(project)}(-\d.*|\.git)?"
        named = [path for path in self._entries if re.fullmatch(pattern, _stem(path).lower())]
        for clone in own or (self._top, self._top / wanted.repo, *named):
            if wanted.commit in self._commits(clone):
                remember_clone(wanted.commit, clone)
                return Found(
                    "", functools.partial(origins.read_commit, clone, wanted.commit, is_declaration)
                )
        if place := next(iter(own), None) or self._stand_in(wanted, self._top, named):
            self.has_stood_in = True
            return Found(self._snapshot(place), functools.partial(self._files, place))
        return Found()

    def _stand_in(self, wanted: Wanted, top: Path, named: list[Path]) -> Path | None:
        """A release that the instance's own patches fit, or else the one source that is named."""
        is_source = self._holds(top, _changed_by(wanted.patches[0]))
        near = [path for path in named if _distance(path.name, wanted.version) <= 1]
        near.sort(key=lambda path: _distance(path.name, wanted.version))
        places = [top] if is_source else [p for p in near if p.is_dir() or _is_archive(p)]
        if fitting := next((p for p in places if _fit(wanted.patches, self._files(p))), None):
            return fitting
        # Grading then says what does not fit. But a clone only lacks the commit, which is fetched.
        return top if is_source and not (top / ".git").exists() else None

    def _holds(self, top: Path, paths: list[str]) -> bool:
        """Whether it is itself a source with those files, and not a folder of sources."""
        if top.is_file():
            return self._files(top).keys() >= set(paths)
        if not paths:
            return any(is_declaration(path.name) or path.suffix == ".py" for path in self._entries)
        return all((top / path).is_file() for path in paths)


def _distance(name: str, version: str) -> float:
    """In minor releases. An instance's commit lies between two, and its version may be either's."""
    release, wanted = re.search(r"-(\d+)\.(\d+)", name), re.match(r"v?(\d+)\.(\d+)", version)
    if not release or not wanted:
        # With a number but no version, it is another instance's folder.
        return math.inf if not release and re.search(r"-\d", name) else 1
    early, late = sorted((int(found[1]), int(found[2])) for found in (release, wanted))
    if early[0] == late[0]:
        return late[1] - early[1]
    return 1 if late == (early[0] + 1, 0) else math.inf


def _is_archive(path: Path) -> bool:
    return path.name.endswith(origins.ARCHIVES) and path.is_file()


def _stem(path: Path) -> str:
    return next(
        (path.name[: -len(e)] for e in origins.ARCHIVES if path.name.endswith(e)), path.name
    )


def _read(path: Path) -> Files:
    if not path.is_dir():
        return origins.read_archive(path)
    entries = entries_of(path)
    # An archive that was unpacked into the folder has left its own top folder there.
    nested = len(entries) == 1 and (entries[0] / "PKG-INFO").is_file()
    return origins.read_folder(entries[0] if nested else path)


def _changed_by(patch: str) -> list[str]:
    try:
        olds = [each.old for each in read_patch(patch) if each.old]
    except BadPatch:
        return []
    return list(filter(snapshots.is_safe, olds))


def _fit(patches: Iterable[str], files: Files) -> bool:
    try:
        for patch in patches:
            apply_patch(files, patch, fuzz=0)
    except BadPatch:
        return False
    return True
