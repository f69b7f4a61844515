"""Answers that a model gave elsewhere, from a file of rows or a folder of programs."""

import os
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias

from codetrial.core.errors import InputError
from codetrial.core.records import Record, without_numpy
from codetrial.core.rows import Row, is_null, json_type, read_rows
from codetrial.core.text import read_text, unreadable

Kind: TypeAlias = Literal["completion", "solution", "reply", "patch"]

_KINDS: tuple[Kind, ...] = ("solution", "completion", "reply")
_PATCH, _INSTANCE = "model_patch", "instance_id"
_SOURCE_SUFFIXES = {".py", ".js", ".ts", ".c", ".cc", ".cpp", ".java", ".go", ".rs"}
# What other harnesses call our fields.
_OTHER_NAMES = {
    "task_id": ("id", "task", "name", "problem_id", "question_id", "instance_id"),
    "solution": ("code", "program", "source"),
    "completion": ("generation", "generations", "samples"),
    "reply": ("response", "responses", "output", "answer", "content", "text"),
    _INSTANCE: ("id", "instance", "task"),
    _PATCH: ("patch", "diff", "git_patch", "prediction"),
}


class Sample(Record):
    where: str
    task_id: str
    kind: Kind
    text: str
    fields: dict[str, Any]
    """The whole row as it was written, to be carried into the results."""


def read_samples(source: str | Path) -> Iterator[Sample]:
    """Streams a file, standard input ("-") or a folder. There is at least one sample."""
    path = os.path.expanduser(source)
    if str(source) != "-" and os.path.isdir(path):
        return _read_folder(Path(path))
    return (_sample(each) for row in read_rows(source) for each in _unkeyed(row))


def samples_from(rows: Iterable[Mapping[str, Any]]) -> Iterator[Sample]:
    for number, fields in enumerate(rows, 1):
        if not isinstance(fields, Mapping):
            raise InputError(f"sample {number} is a {type(fields).__name__}, not a dict of fields.")
        plain = {name: without_numpy(value) for name, value in fields.items()}
        yield _sample(Row(where=f"sample {number}", fields=plain))


def _unkeyed(row: Row) -> list[Row]:
    """Predictions for repository tasks may be one object, with a row under each task's id."""
    values = row.fields.values()
    if not all(isinstance(v, dict) for v in values) or not any(_PATCH in v for v in values):
        return [row]
    return [
        Row(where=f"{row.where}, {name[:80]!r}", fields={_INSTANCE: name} | fields)
        for name, fields in row.fields.items()
    ]


def _prediction(row: Row) -> Sample:
    is_ours = "task_id" in row.fields and _INSTANCE not in row.fields
    task_id = _task_id(row, "task_id" if is_ours else _INSTANCE)
    if _PATCH not in row.fields:
        raise InputError(f"{row.where}: the row has no `{_PATCH}`. {_hint(row, (_PATCH,))}")
    patch = None if is_null(row.fields[_PATCH]) else row.fields[_PATCH]
    if not isinstance(patch, str | None):
        raise InputError(
            f"{row.where}: `{_PATCH}` is {json_type(patch)}. Give a unified diff, or null for none."
        )
    text = patch or ""
    return Sample(where=row.where, task_id=task_id, kind="patch", text=text, fields=row.fields)


def _sample(row: Row) -> Sample:
    has_code = not row.fields.keys().isdisjoint(_KINDS)
    if _PATCH in row.fields or (_INSTANCE in row.fields and not has_code):
        return _prediction(row)
    task_id = _task_id(row)
    for kind in _KINDS:
        text = row.fields.get(kind)
        if isinstance(text, str):
            return Sample(where=row.where, task_id=task_id, kind=kind, text=text, fields=row.fields)
        if not is_null(text):
            fix = "Give each sample a row of its own." if isinstance(text, list) else "Quote it."
            raise InputError(f"{row.where}: `{kind}` is {json_type(text)}, not text. {fix}")
    if null := next((kind for kind in _KINDS if kind in row.fields), None):
        raise InputError(
            f'{row.where}: `{null}` is null or NaN. Write "" to count the sample as a failure, '
            "or remove the row."
        )
    raise InputError(
        f"{row.where}: the row has no `completion`, `solution` or `reply`. {_hint(row, _KINDS)}"
    )


def _task_id(row: Row, field: str = "task_id") -> str:
    value = row.fields.get(field)
    if isinstance(value, str) and value.strip():
        return value.strip()
    # A spreadsheet or a data frame turns 2 into 2.0.
    if type(value) is int or (isinstance(value, float) and value.is_integer()):
        return str(int(value))
    if field not in row.fields:
        raise InputError(f"{row.where}: the row has no `{field}`. {_hint(row, (field,))}")
    shown = repr(value) if isinstance(value, str | float) else json_type(value)
    raise InputError(
        f"{row.where}: `{field}` is {shown}. Give the task's id, as text or as a whole number."
    )


def _hint(row: Row, wanted: tuple[str, ...]) -> str:
    from difflib import get_close_matches

    present = {name.strip().lower(): name for name in row.fields}
    near = [(name, key) for name in wanted for key in get_close_matches(name, present, 1, 0.8)]
    near += [(name, key) for name in wanted for key in _OTHER_NAMES[name] if key in present]
    if near:
        name, key = near[0]
        return f"It has {present[key]!r}: if that is the same thing, rename it to `{name}`."
    for outer, inner in row.fields.items():
        for name in wanted if isinstance(inner, dict) else ():
            if nested := next((key for key in (name, *_OTHER_NAMES[name]) if key in inner), None):
                return f"It has {nested!r} inside {outer[:40]!r}: move that out, as `{name}`."
    names = ", ".join(repr(name[:40]) for name in list(row.fields)[:10]) or "none"
    return f"Add the field, or check that this is a file of samples (its fields: {names})."


def _read_folder(folder: Path) -> Iterator[Sample]:
    found = False
    for task_id, path in _programs(folder):
        found, text = True, read_text(path)
        fields = {"task_id": task_id, "solution": text}
        yield Sample(where=str(path), task_id=task_id, kind="solution", text=text, fields=fields)
    if not found:
        raise InputError(
            f"{folder}: the folder holds no solutions. Lay them out as TASK/0.py or TASK.py, "
            "or name a JSON Lines file."
        )


def _programs(folder: Path) -> Iterator[tuple[str, Path]]:
    for entry in _entries(folder):
        if entry.is_dir():
            yield from ((entry.name, path) for path in _entries(entry) if _is_program(path))
        elif _is_program(entry):
            yield entry.stem, entry


def _is_program(path: Path) -> bool:
    return path.suffix.lower() in _SOURCE_SUFFIXES and not path.is_dir()


def _entries(folder: Path) -> list[Path]:
    try:
        entries = [path for path in folder.iterdir() if not path.name.startswith((".", "__"))]
    except OSError as error:
        raise unreadable(folder, error) from None
    return sorted(entries, key=_natural_order)


def _natural_order(path: Path) -> tuple[list[str | int], str]:
    parts = re.split(r"([0-9]+)", path.name)
    return [int(part) if index % 2 else part for index, part in enumerate(parts)], path.name
