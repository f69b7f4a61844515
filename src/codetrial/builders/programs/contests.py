"""Contest problems as people have them: JSON Lines, APPS, or what a download tool saved."""

import datetime
import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from codetrial.builders.base import Dropped
from codetrial.builders.programs.downloads import folder_rows
from codetrial.core.checks.stdio import StdioTest
from codetrial.core.errors import InputError
from codetrial.core.records import Record
from codetrial.core.rows import Row, is_null, read_rows
from codetrial.core.text import read_text, unix_newlines
from codetrial.suites.apps_files import read_problems

_SEE = "docs/building.md describes the fields."
_OTHER_NAMES = {
    "id": ("problem_id", "problem-id", "task_id", "name"),
    "statement": ("description", "question", "problem-description"),
    "tests": ("test_cases", "official_tests"),
    "solutions": ("solution",),
    "editorial": ("tutorial",),
}


class Contest(Record):
    """One problem."""

    id: str
    statement: str
    tests: tuple[StdioTest, ...]
    solutions: tuple[str, ...] = ()
    editorial: str = ""
    checker: str = ""
    function: str = ""
    """Where its tests call one, and not a program."""
    url: str = ""
    date: datetime.date | None = None
    rating: int | None = None
    difficulty: str = ""
    tags: tuple[str, ...] = ()


class _Test(Record):
    input: str
    output: str | int | float


class _Row(Record):
    id: str | int
    statement: str
    tests: list[_Test]
    solutions: list[str] | str = ""
    editorial: str = ""
    checker: str = ""
    url: str = ""
    date: datetime.date | None = None
    rating: int | None = None
    tags: tuple[str, ...] = ()
    input_format: str = ""
    output_format: str = ""
    note: str = ""


def read_contests(path: Path) -> list[Contest | Dropped]:
    if path.is_dir() and (homes := _apps_homes(path)):
        return _from_apps(path, {f"{h.parent.name}/{h.name}": _apps_extras(h) for h in homes})
    if path.is_dir():
        return [row if isinstance(row, Dropped) else _from_row(row) for row in folder_rows(path)]
    rows = list(read_rows(path))
    if rows[0].fields.keys() & {"input_output", "test_list"}:
        extras = {str(r.fields.get("problem_id", r.fields.get("id"))): r.fields for r in rows}
        return _from_apps(path, extras)
    return list(map(_from_row, rows))


def _from_row(row: Row) -> Contest:
    # A table writes what is missing as NaN or as no text, a date with its time, and a list as text.
    fields = {name: value for name, value in row.fields.items() if not _is_missing(name, value)}
    if isinstance(fields.get("date"), str):
        fields["date"] = re.split(r"[T ]", fields["date"])[0]
    if "contestId" in fields and "index" in fields:
        fields.setdefault("id", f"{fields['contestId']}{fields['index']}")
    for name, others in _OTHER_NAMES.items():
        if found := next((other for other in (name, *others) if other in fields), None):
            fields[name] = fields[found]
    for name in ("tests", "solutions", "tags"):
        if isinstance(listed := _nested(fields.get(name)), list):
            fields[name] = listed
    try:
        given = msgspec.convert(fields, _Row, strict=False)
        msgspec.json.encode(given)
    except ValueError as error:
        raise InputError(f"{row.where}: this is no problem: {error}. {_SEE}") from None
    solutions = [given.solutions] if isinstance(given.solutions, str) else given.solutions
    plain = Contest(
        id=str(given.id),
        statement=unix_newlines(_whole_statement(given)),
        tests=tuple(
            StdioTest(input=_ended(test.input), outputs=(_ended(str(test.output)),))
            for test in given.tests
        ),
        solutions=tuple(code.removeprefix("\ufeff") for code in solutions if code.strip()),
    )
    same = ("editorial", "checker", "url", "date", "rating", "tags")
    return replace(plain, **{name: getattr(given, name) for name in same})


def _whole_statement(row: _Row) -> str:
    sections = {"Input": row.input_format, "Output": row.output_format, "Note": row.note}
    titled = (f"{title}\n\n{text}" for title, text in sections.items() if text)
    return "\n\n".join([row.statement, *titled])


def _is_missing(name: str, value: object) -> bool:
    return is_null(value) or (value == "" and name in ("date", "rating", "tags"))


def _ended(text: str) -> str:
    return re.sub(r"(?<!\n)\Z", "\n", unix_newlines(text))


def _apps_homes(folder: Path) -> list[Path]:
    patterns = ("input_output.json", "*/input_output.json", "*/*/input_output.json")
    return [file.resolve().parent for pattern in patterns for file in folder.glob(pattern)]


def _apps_extras(home: Path) -> dict[str, str]:
    files = (home / "solutions.json", home / "metadata.json")
    return {file.stem: read_text(file) for file in files if file.is_file()}


def _from_apps(path: Path, extras: Mapping[str, Mapping[str, Any]]) -> list[Contest | Dropped]:
    """The suite's own reader keeps only a problem's first solution, and not its address."""
    contests: list[Contest | Dropped] = []
    for problem in read_problems(path):
        fields = extras.get(problem.id, {})
        about = _nested(fields.get("metadata")) or fields
        contests.append(
            Contest(
                id=problem.id,
                statement=problem.statement,
                tests=problem.tests,
                solutions=tuple(_nested(fields.get("solutions")) or ()),
                function=problem.function,
                url=str(about.get("url") or ""),
                difficulty=problem.difficulty,
            )
        )
    return contests


def _nested(value: Any) -> Any:
    try:
        return json.loads(value) if isinstance(value, str) else value
    except ValueError:
        return None
