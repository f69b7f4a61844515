"""What the folders of every kind of task have in common."""

import datetime
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

import msgspec

from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE, Limits
from codetrial.core.records import Record
from codetrial.core.tasks import Step, Task
from codetrial.core.text import read_toml

T = TypeVar("T")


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


def read_settings(path: Path, kind: type[T], table: Mapping[str, Any] | None = None) -> T:
    """`table` is the file's content, where that has been read already."""
    if table is None:
        table = read_toml(path) if path.exists() else {}
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{path}: {error}. docs/suites.md lists the settings.") from None


def entries_of(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        raise InputError(f"cannot read {folder}: {error.strerror}.") from None
    litter = (".", "__pycache__", "__MACOSX", "Thumbs.db", "desktop.ini")
    return [folder / name for name in names if not name.startswith(litter) and name[-1] != "~"]


def read_data(path: Path) -> str:
    """A test's data must arrive byte for byte: its line ends or encoding may be the point."""
    if path.stat().st_size > 16 * MEBIBYTE:
        raise InputError(f"{path} is larger than the 16 MB that a task's file may be.")
    return path.read_bytes().decode("latin-1")
