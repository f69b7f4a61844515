"""Suites that are folders, as docs/suites.md describes them. Each kind of task has a module."""

from importlib import import_module
from pathlib import Path
from typing import Any

from codetrial.core.errors import InputError
from codetrial.core.records import Record, encode
from codetrial.core.tasks import Suite, Task
from codetrial.core.text import read_toml, unreadable
from codetrial.suites.folder.files import entries_of, read_settings

_DIFFICULTIES = ("easy", "medium", "hard", "")
_KINDS = {
    "function": "languages",
    "program": "programs",
    "chain": "chains",
    "repository": "repository",
}


class _SuiteFile(Record, forbid_unknown_fields=True):
    name: str = ""
    version: int | str = ""
    description: str = ""
    canary: str = ""


def load_folder(folder: Path) -> Suite:
    """Easy tasks come first, so that `--limit` makes a gentle start."""
    try:
        about = read_settings(folder / "suite.toml", _SuiteFile, _table(folder / "suite.toml"))
        found = [folder] if _is_task(folder) else filter(_is_task, entries_of(folder))
        tasks = sorted(map(load_task, found), key=lambda task: _DIFFICULTIES.index(task.difficulty))
    except OSError as error:
        raise unreadable(error.filename or folder, error) from None
    if not tasks:
        raise InputError(
            f"{folder} holds no task: no folder in it has a prompt.md. "
            "`codetrial suite new DIR` writes an example."
        )
    suite = Suite(
        name=about.name or folder.resolve().name,
        version=str(about.version),
        description=about.description,
        canary=about.canary,
        tasks=tuple(tasks),
    )
    try:
        encode(suite)
    except UnicodeEncodeError as error:
        raise InputError(f"{folder}: the name {error.object!r} is not UTF-8. Rename it.") from None
    return suite


def _is_task(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("prompt.md", "task.toml", "reference.py"))


def _table(path: Path) -> dict[str, Any]:
    return read_toml(path) if path.exists() else {}


def load_task(folder: Path) -> Task:
    table = _table(path := folder / "task.toml")
    kind = table.pop("kind", "function")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise InputError(f"{path}: there is no kind {kind!r}. Choose from: {', '.join(_KINDS)}.")
    in_python = kind == "function" and table.get("language", "python") == "python"
    module = import_module(f"{__name__}.{'python' if in_python else _KINDS[kind]}")
    task: Task = module.load_task(folder, table)
    return task
