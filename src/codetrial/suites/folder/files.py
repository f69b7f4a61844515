"""What the folders of every kind of task have in common."""

import datetime
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Step, Task
from codetrial.core.text import read_text
from codetrial.languages.python.parsing import UNPARSABLE, parse_module

T = TypeVar("T")
_SEE = "docs/suites.md lists the settings."
STEP = re.compile(r"step-(\d+)")


class TaskSettings(Record, forbid_unknown_fields=True):
    """Of task.toml. Each kind of task adds its own."""

    version: int | str = 1
    family: str = ""
    difficulty: Literal["easy", "medium", "hard", ""] = ""
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 10.0
    memory: Annotated[int, msgspec.Meta(ge=64, le=1 << 24)] = 4096
    date: datetime.date | None = None
    python: str = ""
    packages: tuple[str, ...] = ()

    def task(self, folder: Path, steps: Iterable[Step]) -> Task:
        return Task(
            id=folder.resolve().name,
            steps=tuple(steps),
            limits=Limits(cpu_seconds=self.timeout, memory_bytes=self.memory * MEBIBYTE),
            family=self.family,
            difficulty=self.difficulty,
            version=str(self.version),
            date=self.date.isoformat() if self.date else "",
            environment=Environment(python=self.python, packages=self.packages),
        )


def read_settings(path: Path, kind: type[T], table: Mapping[str, Any], see: str = _SEE) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}. {see}") from None


def entries_of(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}.") from None
    litter = (".", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
    return [folder / name for name in names if not name.startswith(litter) and name[-1] != "~"]


def require_files(folder: Path, names: Iterable[str], see: str) -> None:
    for name in names:
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}. {see}")


def step_folders(folder: Path, first: int) -> list[Path]:
    """In order. Where `first` is 2, the task's own folder is its first step."""
    steps = sorted((int(n[1]), p) for p in entries_of(folder) if (n := STEP.fullmatch(p.name)))
    if [number for number, _ in steps] != list(range(first, first + len(steps))):
        raise InputError(
            f"{folder}: the steps must be step-{first}, step-{first + 1} and so on, with no gap."
        )
    return [path for _, path in steps]


def hidden_score(folders: Iterable[Path], suffix: str) -> str:
    """The name of the ordinary hidden tests' score."""
    secured = any((folder / f"test_security{suffix}").is_file() for folder in folders)
    return "functional" if secured else "tests"


def score_of(test: Path, hidden: str) -> str:
    if found := re.fullmatch(r"test_constraint_(.+)", test.stem):
        return f"constraint:{found[1].replace('_', '-')}"
    return {"test_examples": "examples", "test_security": "security"}.get(test.stem, hidden)


def score_before(score: str, hidden: str) -> str | None:
    """The one that an answer must pass first."""
    return {hidden: "examples", "security": hidden}.get(score)


def wrong_answers(folder: Path, answer_file: str) -> tuple[Tree, ...]:
    pattern = rf"wrong(_.*)?{re.escape(Path(answer_file).suffix)}"
    paths = (path for path in entries_of(folder) if re.fullmatch(pattern, path.name))
    return tuple({answer_file: read_text(path)} for path in paths)


def read_python(path: Path) -> str:
    """A test that does not parse would make every attempt an error, after it is paid for."""
    source = read_text(path)
    if fault := syntax_fault(source):
        raise InputError(f"{path}:{fault[0]}: not valid Python: {fault[1]}. Mend it.")
    return source


def syntax_fault(source: str) -> tuple[int, str] | None:
    """The line and the cause."""
    try:
        parse_module(source)
    except SyntaxError as error:
        return error.lineno or 1, error.msg
    except UNPARSABLE:
        return 1, "it is nested too deeply"
    return None


def write_folder(folder: Path, files: Tree) -> None:
    """Into a folder that is new or empty: tests left from another task would count as its own."""
    try:
        if folder.is_dir() and entries_of(folder):
            raise InputError(f"{folder} is not empty. Name a new folder.")
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8", newline="")
    except (OSError, UnicodeError) as error:
        raise InputError(f"cannot write {folder}: {error}. Name a writable folder.") from None
