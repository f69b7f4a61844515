"""What a language's module provides."""

import functools
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Protocol, TypeAlias

from codetrial.core.checks import Harness
from codetrial.core.errors import SandboxError
from codetrial.core.folders import cache_folder
from codetrial.core.locks import locked
from codetrial.core.records import Record, Tree, content_hash
from codetrial.core.text import read_text

Step: TypeAlias = tuple[str, ...]
"""A program, and its arguments."""
HEAP, STACK = "{heap}", "{stack}"
"""In a command, they stand for shares of the memory limit, in MB."""
DRIVERS = Path(__file__).with_name("drivers")
_HOST_SECONDS = 1800


class Missing(SandboxError):
    """A toolchain or a library is not installed."""


class Refused(Exception):
    """Why an answer cannot be built with its tests, though no compiler has said so."""


class Toolchain(Record):
    version: str
    programs: dict[str, str]
    readable: tuple[str, ...]
    variables: dict[str, str] = {}
    has_threads: bool = False
    """Each of a runtime's own threads takes a stack as large as the limit, out of the memory."""
    reserved_bytes: int = 0
    """What the kernel counts against the memory limit, though the runtime does not use it."""
    cache: str = ""
    """Written only by us, outside the sandbox, and never from an answer's text."""


class Recipe(Record):
    files: Tree
    steps: tuple[Step, ...] = ()
    """With none, `files` are the result."""
    command: Step
    warm: Step = ()
    """A compiler that stays running, and takes the only step's arguments as a line."""


class Library(Record):
    present: Callable[[], bool]
    install: str
    prepare: Callable[[], object] = lambda: None
    """Builds it, where that is still to do. Raises Missing."""


class Language(Protocol):
    LIBRARIES: Mapping[str, Library]
    KNOWN_GOOD: tuple[str, Harness]
    """An answer, and tests that it passes."""

    def locate(self) -> Toolchain:
        """Raises Missing."""

    def program(self, source: str) -> Recipe:
        """For a main program."""

    def tests(self, source: str, check: Harness) -> Recipe:
        """For a program that reads a secret from descriptor 0 before any of the answer runs,
        and writes it back there once the tests are over. Anything else that it writes there
        says why they failed."""


def which(*names: str) -> str:
    for name in names:
        if found := shutil.which(name):
            return os.path.abspath(found)
    raise Missing(f"{names[0]} is not on PATH")


def ask(
    *arguments: str, variables: Mapping[str, str] | None = None, folder: Path | str = "/"
) -> str:
    """Runs a tool outside the sandbox, so never on an answer's text. Returns its output,
    or what it says on standard error where it has none."""
    try:
        done = subprocess.run(
            arguments,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
            env={**os.environ, "LC_ALL": "C", **(variables or {})},
            cwd=folder,
            timeout=_HOST_SECONDS,
            umask=0o022,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise Missing(f"{arguments[0]} cannot be run ({error})") from None
    if done.returncode:
        raise Missing(f"{arguments[0]} fails ({(done.stderr or done.stdout).strip()[-400:]})")
    return (done.stdout or done.stderr).strip()


def libraries_beside(program: str) -> list[str]:
    """Where a program outside the system's folders, such as conda's, keeps its libraries."""
    prefix = Path(program).parents[1]
    return [program, str(prefix / "lib")] if (prefix / "conda-meta").is_dir() else [program]


def cache_for(language: str) -> str:
    folder = cache_folder() / "toolchains" / language
    try:
        # Entries go one level down, so that making one does not change this folder's time.
        (folder / "built").mkdir(parents=True, exist_ok=True)
        for each in (folder, folder / "built"):
            if each.stat().st_mode & 0o055 != 0o055:
                each.chmod(0o755)
    except OSError as error:
        raise SandboxError(
            f"cannot write in {folder}: {error.strerror}. Set CODETRIAL_CACHE elsewhere."
        ) from None
    return os.path.realpath(folder)


def cached(toolchain: Toolchain, key: Sequence[object], make: Callable[[Path], None]) -> Path:
    """A folder that `make` fills once, and that every sandbox of this language can read."""
    installed = [(path, os.stat(path).st_mtime_ns) for path in toolchain.programs.values()]
    folder = Path(toolchain.cache, "built", content_hash([toolchain.version, installed, *key])[:16])
    done = folder / ".done"
    if not done.exists():
        with locked(folder.with_suffix(".lock")):
            if not done.exists():
                _fill(folder, make)
                done.touch()
    return folder


def _fill(folder: Path, make: Callable[[Path], None]) -> None:
    try:
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        make(folder)
        # Root's programs run as another user.
        for path in (folder, *folder.rglob("*")):
            path.chmod(0o755 if path.is_dir() else 0o644)
    except OSError as error:
        raise SandboxError(f"cannot write in {folder}: {error.strerror}") from None


@functools.cache
def driver(name: str) -> str:
    return read_text(DRIVERS / name)


def unguessable(template: str) -> tuple[str, str]:
    """`template` with a prefix for its names that no answer can know, and that prefix."""
    prefix = f"ct{os.urandom(6).hex()}"
    return template.replace("UNGUESSABLE", prefix), prefix
