"""A task's folder for functions in Python, as docs/suites.md describes it."""

import ast
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, Literal

import msgspec
from msgspec.structs import replace

from codetrial.core.checks import BANNABLE_SYNTAX, Check, Constraint, Pytest
from codetrial.core.errors import InputError
from codetrial.core.limits import MEBIBYTE
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Brief, Step, Task
from codetrial.core.text import MAX_TEXT_BYTES, read_text
from codetrial.languages.python.parsing import parse
from codetrial.suites.folder.files import (
    STEP,
    TaskSettings,
    entries_of,
    hidden_score,
    read_python,
    read_settings,
    require_files,
    score_before,
    score_of,
    step_folders,
    syntax_fault,
    wrong_answers,
)

_ANSWER = "solution.py"
_SEE = "docs/suites.md describes a task's folder."
_NOT_FOR_TESTS = re.compile(r"task\.toml|prompt\.md|(reference|start|solution|wrong(_.*)?)\.py")


class _Constraints(Record, forbid_unknown_fields=True):
    banned_imports: tuple[str, ...] = ()
    banned_calls: tuple[str, ...] = ()
    banned_syntax: tuple[str, ...] = ()
    signature: tuple[str, ...] = ()
    max_lines: Annotated[int, msgspec.Meta(ge=1)] | None = None


class _TaskFile(TaskSettings):
    language: str = "python"
    entry_points: tuple[str, ...] = ()
    integrity: Literal["separate", "shared"] = "separate"
    constraints: _Constraints = _Constraints()
    contract: str = ""


def load_task(folder: Path, table: Mapping[str, Any]) -> Task:
    settings = read_settings(folder / "task.toml", _TaskFile, table)
    later = step_folders(folder, first=2)
    hidden, shared = hidden_score([folder, *later], ".py"), _helpers(folder)
    steps = [_step(folder, settings, shared, _constraints(settings.constraints, folder), hidden)]
    steps += [_step(each, settings, shared | _helpers(each), [], hidden) for each in later]
    return replace(
        settings.task(folder, steps),
        contract=_contract(settings.contract, folder),
        wrong_answers=wrong_answers(folder, _ANSWER),
    )


def _contract(source: str, folder: Path) -> str:
    if fault := syntax_fault(textwrap.dedent(source)):
        line, cause = fault
        raise InputError(
            f"{folder / 'task.toml'}: `contract` is not Python ({cause}, line {line}). "
            "Write assert statements."
        )
    return source if source.strip() else ""


def _helpers(folder: Path, prefix: str = "") -> Tree:
    files: Tree = {}
    for path in entries_of(folder):
        name = path.name
        if not prefix and (
            _NOT_FOR_TESTS.fullmatch(name) or STEP.fullmatch(name) or _is_test(name)
        ):
            continue
        if path.is_dir():
            files |= _helpers(path, f"{prefix}{name}/")
        else:
            files[prefix + name] = read_text(path) if path.suffix == ".py" else _read_data(path)
    return files


def _read_data(path: Path) -> str:
    """A test's data must arrive byte for byte: its line ends or encoding may be the point."""
    if path.stat().st_size > MAX_TEXT_BYTES:
        most = MAX_TEXT_BYTES // MEBIBYTE
        raise InputError(f"{path} is larger than the {most} MB that a task's file may be.")
    return path.read_bytes().decode("latin-1")


def _is_test(name: str) -> bool:
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def _test_files(folder: Path, *, nested: bool = False) -> Iterator[Path]:
    """Beside the prompt, and under tests/. In any other folder, such a file may be data."""
    for path in entries_of(folder):
        if path.is_dir() and (nested or path.name in ("tests", "test")):
            yield from _test_files(path, nested=True)
        elif _is_test(path.name):
            yield path


def _step(
    folder: Path, settings: _TaskFile, helpers: Tree, rules: list[Check], hidden: str
) -> Step:
    require_files(folder, ("prompt.md", "reference.py"), _SEE)
    groups: dict[str, Tree] = {"examples": {}, hidden: {}}
    for path in _test_files(folder):
        name = path.relative_to(folder).as_posix()
        groups.setdefault(score_of(path, hidden), {})[name] = read_python(path)
    if not any(tests for score, tests in groups.items() if score != "examples"):
        raise InputError(f"{folder} has no hidden tests. Add a pytest file such as test_hidden.py.")
    checks: list[Check] = [
        Pytest(
            name=score,
            needs=score_before(score, hidden),
            # A model sees its examples, so they stand alone, without the hidden tests' helpers.
            files=tests if score == "examples" else helpers | tests,
            tests=tuple(tests),
            shared_process=settings.integrity == "shared",
        )
        for score, tests in groups.items()
        if tests
    ]
    start = folder / "start.py"
    brief = Brief(
        prompt=read_text(folder / "prompt.md").strip(),
        files={_ANSWER: read_text(start)} if start.is_file() else {},
        entry_points=settings.entry_points,
        examples=tuple(check for check in checks if check.name == "examples"),
    )
    reference = {_ANSWER: read_text(folder / "reference.py")}
    return Step(brief=brief, checks=(*checks, *rules), reference=reference)


def _constraints(given: _Constraints, folder: Path) -> list[Check]:
    where = f"{folder / 'task.toml'}: "
    if unknown := set(given.banned_syntax) - set(BANNABLE_SYNTAX):
        known = ", ".join(BANNABLE_SYNTAX)
        raise InputError(f"{where}banned_syntax has no {min(unknown)!r}. Choose from: {known}.")
    for text in given.signature:
        if not _is_signature(text):
            raise InputError(f"{where}{text!r} is no signature. Write it as `def name(a, b=1)`.")
    rules = msgspec.structs.asdict(given) | {
        "max_lines": (str(given.max_lines),) if given.max_lines else ()
    }
    return [
        Constraint(name=f"constraint:{rule.replace('_', '-')}", rule=rule, values=values)  # type: ignore[arg-type]
        for rule, values in rules.items()
        if values
    ]


def _is_signature(text: str) -> bool:
    parsed = parse(f"{text.rstrip(': ')}: ...")
    return bool(parsed and isinstance(parsed[0], ast.FunctionDef | ast.AsyncFunctionDef))
