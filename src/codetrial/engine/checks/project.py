"""Where a project begins, and which of its files are its own."""

import contextlib
import fnmatch
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from codetrial.core.errors import InputError
from codetrial.core.folders import expanded, store_folder
from codetrial.core.git import GitFailed, top_of
from codetrial.engine.checks import git

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg", "codetrial.toml", "Pipfile", ".git")
_NOT_THE_PROJECTS = ("__pycache__", "__pypackages__", "node_modules", "site-packages")
_SIGNS_OF_AN_ENVIRONMENT = ("pyvenv.cfg", "conda-meta")


@dataclass(frozen=True, slots=True, kw_only=True)
class Project:
    root: Path
    repository: Path | None
    ignored: frozenset[Path]

    def name_of(self, path: Path) -> str:
        """From the root, and as text even where the bytes of the name are none."""
        return as_text(path.relative_to(self.root).as_posix())

    def walk(self, folder: Path, unreadable: Callable[[OSError], None]) -> Iterator[Path]:
        """The regular files, ignored and hidden ones too, of the folders that are not skipped."""
        store = store_folder().resolve()
        for parent, folders, files in os.walk(folder, onerror=unreadable):
            folders[:] = sorted(
                name
                for name in folders
                if (path := Path(parent, name)) != store and not self._skips(path)
            )
            for path in (Path(parent, name) for name in sorted(files)):
                # A link may lead to anything of the user's, which must not be shown or sent.
                if os.path.isfile(path) and (
                    not path.is_symlink() or path.resolve().is_relative_to(self.root)
                ):
                    yield path

    def _skips(self, folder: Path) -> bool:
        return (
            folder.name.startswith(".")
            or folder.name in _NOT_THE_PROJECTS
            or folder in self.ignored
            or (folder.parent.name == "build" and folder.name.partition(".")[0] == "lib")
            or any(os.path.exists(folder / sign) for sign in _SIGNS_OF_AN_ENVIRONMENT)
        )


def as_text(name: str | Path) -> str:
    return os.fsencode(name).decode(errors="backslashreplace")


def locate(names: Sequence[str]) -> list[Path]:
    paths = []
    for name in names:
        path = expanded(name)
        if not name or not (os.path.isdir(path) or os.path.isfile(path)):
            raise InputError(f"{name}: there is no such file or folder. Check the path.")
        paths.append(path.resolve() if path.is_dir() else path.parent.resolve() / path.name)
    return paths


def common_folder(paths: Sequence[Path]) -> Path:
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in paths]))


def find_project(paths: Sequence[Path]) -> Project:
    common = common_folder(paths)
    above = [folder for folder in (common, *common.parents) if not is_shared(folder)]
    root = next((f for f in above if any(os.path.exists(f / name) for name in _MARKERS)), None)
    if root is None and Path.cwd() in above:
        root = Path.cwd()
    if root is None:
        root = next((f for f in above if not os.path.exists(f / "__init__.py")), common)
    with contextlib.suppress(GitFailed):
        top = top_of(root)
        ignored = git.ignored(top)
        return Project(root=root, repository=top, ignored=frozenset(ignored))
    return Project(root=root, repository=None, ignored=frozenset())


def is_shared(folder: Path) -> bool:
    """Such a folder holds much that has nothing to do with a script that lies in it."""
    home = expanded("~").resolve()
    return folder in (home, *home.parents, Path(tempfile.gettempdir()).resolve())


def is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """A pattern matches from the root; one with no slash matches a name at any depth too."""
    path = PurePosixPath(name)
    whole = [name, *map(str, path.parents[:-1])]
    for pattern in patterns:
        bare = pattern.removeprefix("./").strip("/")
        candidates = whole if "/" in pattern.rstrip("/") else (*whole, *path.parts)
        forms = (bare, bare.removeprefix("**/"))
        if any(fnmatch.fnmatchcase(each, form) for each in candidates for form in forms):
            return True
    return False


def is_test(name: str) -> bool:
    path = PurePosixPath(name)
    return (
        path.name.startswith("test_")
        or path.name.endswith("_test.py")
        or path.name in ("conftest.py", "tests.py")
        or not {"test", "tests"}.isdisjoint(path.parent.parts)
    )
