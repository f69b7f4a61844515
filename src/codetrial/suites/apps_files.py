"""Reads APPS in its own layout (folders, or rows), and in MapCoder's."""

import ast
import contextlib
import json
import re
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import msgspec

from codetrial.core.checks.stdio import StdioTest
from codetrial.core.errors import InputError
from codetrial.core.records import Record
from codetrial.core.rows import read_rows
from codetrial.core.text import read_text, unix_newlines
from codetrial.languages.python.parsing import UNPARSABLE, parse_module
from codetrial.suites.task_rows import no_task

# MapCoder wrote each argument as `str` does, so 12 and "12" look alike. A parameter is taken for
# text where any of its values is no literal. These problems' statements say otherwise.
_FIRST_IS_TEXT = {"1627"}
_TYPES_ARE_MIXED = {"3766", "3836"}
_AS_PROGRAM = (
    "\n\nEach argument is on a line of its own. Print the result as Python's `print` does."
)
_NO_LITERAL = object()


class Problem(Record):
    id: str
    statement: str
    difficulty: str
    starter: str
    function: str
    """Empty for a program on standard input."""
    tests: tuple[StdioTest, ...]
    solution: str = ""


class _FlatTest(Record):
    input: str
    output: list[Any]


class _Flattened(Record):
    id: int | str
    description: str
    test_list: list[_FlatTest]
    difficulty: str = ""
    starter_code: str | None = None


class _Tests(Record):
    inputs: list[Any] = []
    outputs: list[Any] = []
    fn_name: str | None = None


class _Native(Record):
    problem_id: int | str
    question: str
    input_output: _Tests | None = None
    solutions: list[str] | None = None
    starter_code: str | None = None
    difficulty: str = ""
    metadata: dict[str, Any] | None = None


@contextlib.contextmanager
def _any_integers() -> Iterator[None]:
    """Some tests hold integers of more digits than Python reads or writes by default."""
    usual = sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(0)
    try:
        yield
    finally:
        sys.set_int_max_str_digits(usual)


@_any_integers()
def read_problems(path: Path, *, as_programs: bool = False) -> list[Problem]:
    """A problem that is there twice, unchanged, counts once.

    With `as_programs`, MapCoder's function-call problems stay programs, as it ran them.
    """
    rows = _folder_rows(path) if path.is_dir() else ((r.where, r.fields) for r in read_rows(path))
    problems: dict[str, Problem] = {}
    for where, fields in rows:
        try:
            flat = "test_list" in fields
            problem = _from_flattened(fields, as_programs) if flat else _from_native(fields)
            msgspec.json.encode(problem)
        except (ValueError, RecursionError) as error:
            raise no_task(where, "apps", error) from None
        if problems.setdefault(problem.id, problem) != problem:
            raise InputError(f"{where}: two problems have the id {problem.id!r}. Rename one.")
    return list(problems.values())


def _folder_rows(folder: Path) -> Iterator[tuple[str, dict[str, Any]]]:
    """The archive's folder, one of its splits, or one problem's."""
    patterns = ("question.txt", "*/question.txt", "*/*/question.txt")
    found = sorted(file.resolve().parent for pattern in patterns for file in folder.glob(pattern))
    if not found:
        raise InputError(f"{folder} holds no problem of apps: it has no question.txt.")
    names = ("question.txt", "input_output.json", "solutions.json", "starter_code.py")
    for home in found:
        files = [home / name for name in (*names, "metadata.json")]
        fields = {file.stem: _read_file(file) for file in files if file.is_file()}
        yield str(home), fields | {"problem_id": f"{home.parent.name}/{home.name}"}


def _read_file(file: Path) -> str:
    """Some problems' tests are larger than a text file may be."""
    if file.suffix != ".json":
        return read_text(file)
    try:
        return file.read_text("utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{file}: cannot be read: {error}. Unpack the archive again.") from None


def _from_native(fields: dict[str, Any]) -> Problem:
    # The archive's files, and the copies on model hubs, hold these as JSON text.
    nested = {
        name: json.loads(text) if text.strip() else None
        for name in ("input_output", "solutions", "metadata")
        if isinstance(text := fields.get(name), str)
    }
    named = {"problem_id": fields["id"]} if "id" in fields else {}
    row = msgspec.convert(named | fields | nested, _Native)
    given, starter = row.input_output or _Tests(), unix_newlines(row.starter_code or "")
    if len(given.inputs) != len(given.outputs):
        raise ValueError(f"it has {len(given.inputs)} inputs and {len(given.outputs)} outputs")
    function = _qualified(given.fn_name, starter) if given.fn_name else ""
    if function:
        tests = _calls(given, in_class="." in function)
    else:
        pairs = zip(given.inputs, given.outputs, strict=True)
        tests = [StdioTest(input=_lines(a), outputs=(_lines(b),)) for a, b in pairs]
    return Problem(
        id=str(row.problem_id),
        statement=row.question,
        difficulty=row.difficulty or str((row.metadata or {}).get("difficulty", "")),
        starter=starter,
        function=function,
        tests=tuple(tests),
        solution=row.solutions[0] if row.solutions else "",
    )


def _qualified(function: str, starter: str) -> str:
    return f"Solution.{function}" if re.search(r"(?m)^class Solution\b", starter) else function


def _lines(value: Any) -> str:
    text = "\n".join(map(str, value)) if isinstance(value, list) else str(value)
    text = text.replace("\r\n", "\n")
    return text if text.endswith("\n") or not text else text + "\n"


def _calls(given: _Tests, *, in_class: bool) -> list[StdioTest]:
    # The problems from Codewars wrap every result in a list, and those from LeetCode do not.
    wrapped = not in_class and all(isinstance(o, list) and len(o) == 1 for o in given.outputs)
    return [
        StdioTest(
            arguments=repr(_with_keys(arguments if isinstance(arguments, list) else [arguments])),
            outputs=(json.dumps(result[0] if wrapped else result),),
        )
        for arguments, result in zip(given.inputs, given.outputs, strict=True)
    ]


def _with_keys(arguments: list[Any]) -> list[Any]:
    """JSON made text of every key. As the APPS harness does, numbers are taken for numbers."""
    return [
        {int(key): item for key, item in value.items()}
        if isinstance(value, dict) and all(re.fullmatch(r"0|-?[1-9]\d*", key) for key in value)
        else value
        for value in arguments
    ]


def _from_flattened(fields: dict[str, Any], as_program: bool) -> Problem:
    row = msgspec.convert(fields, _Flattened)
    starter, function = unix_newlines(row.starter_code or ""), ""
    if not all(test.output for test in row.test_list):
        raise ValueError("a test has no output")
    if as_program or not starter.strip():
        tests = [StdioTest(input=t.input, outputs=tuple(map(str, t.output))) for t in row.test_list]
    elif header := re.search(r"(?m)^[ \t]*def (\w+)\((.*)\)", starter):
        function = _qualified(header[1], starter)
        count = len(re.sub(r"\[.*?\]+", "", header[2]).split(",")) - ("." in function)
        calls = _unflattened([test.input for test in row.test_list], count, str(row.id))
        # The text is standard input too, since answers to this layout often end by reading it.
        tests = [
            StdioTest(input=t.input, arguments=repr(call), outputs=tuple(map(json.dumps, t.output)))
            for t, call in zip(row.test_list, calls, strict=True)
        ]
    else:
        raise ValueError("its starter code begins no function")
    return Problem(
        id=str(row.id),
        statement=row.description + (_AS_PROGRAM if as_program and starter.strip() else ""),
        difficulty=row.difficulty,
        starter=starter,
        function=function,
        tests=tuple(tests),
    )


def _unflattened(inputs: Sequence[str], count: int, problem: str) -> list[list[Any]]:
    """Each argument has a line. Lines to spare belong to the first, a text with line ends."""
    rows = [text.rsplit("\n", max(count, 1) - 1) for text in inputs]
    textual = {n for row in rows for n, text in enumerate(row) if _literal(text) is _NO_LITERAL}
    if problem in _TYPES_ARE_MIXED:
        textual = set()
    if problem in _FIRST_IS_TEXT:
        textual.add(0)
    return [
        [
            text if n in textual or (value := _literal(text)) is _NO_LITERAL else value
            for n, text in enumerate(row)
        ]
        for row in rows
    ]


def _literal(text: str) -> Any:
    """The value that `str` writes as this text."""
    with contextlib.suppress(*UNPARSABLE, TypeError):
        match parse_module(text).body:
            case [ast.Expr(node)] if str(value := ast.literal_eval(node)) == text:
                return value
    return _NO_LITERAL
