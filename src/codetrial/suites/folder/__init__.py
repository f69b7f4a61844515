"""Suites that are folders, as docs/suites.md describes them."""

import ast
import re
import textwrap
import warnings
from importlib import import_module
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec.structs import replace

from codetrial.core.checks import BANNABLE_SYNTAX, Check, Constraint, Pytest
from codetrial.core.errors import InputError
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Brief, Step, Suite, Task
from codetrial.core.text import read_text, read_toml
from codetrial.suites.folder.files import TaskSettings, entries_of, read_data, read_settings

_ANSWER = "solution.py"
_EXAMPLES = "test_examples.py"
_SECURITY = "test_security.py"
_NOT_FOR_TESTS = re.compile(r"task\.toml|prompt\.md|(reference|start|solution|wrong(_.*)?)\.py")
_STEP = re.compile(r"step-(\d+)")
_DIFFICULTIES = ("easy", "medium", "hard", "")
_KINDS = {
    "function": "languages",
    "program": "programs",
    "chain": "chains",
    "repository": "repository",
}


class _Constraints(Record, forbid_unknown_fields=True):
    banned_imports: tuple[str, ...] = ()
    banned_calls: tuple[str, ...] = ()
    banned_syntax: tuple[str, ...] = ()
    signature: tuple[str, ...] = ()
    max_lines: Annotated[int, msgspec.Meta(ge=1)] | None = None


class _TaskFile(TaskSettings):
    kind: str = "function"
    language: str = "python"
    entry_points: tuple[str, ...] = ()
    integrity: Literal["separate", "shared"] = "separate"
    constraints: _Constraints = _Constraints()
    contract: str = ""


class _SuiteFile(Record, forbid_unknown_fields=True):
    name: str = ""
    version: int | str = ""
    description: str = ""
    canary: str = ""


def load_folder(folder: Path) -> Suite:
    """Easy tasks come first, so that `--limit` makes a gentle start."""
    about = read_settings(folder / "suite.toml", _SuiteFile)
    found = (
        [folder]
        if _is_task(folder)
        else [p for p in entries_of(folder) if p.is_dir() and _is_task(p)]
    )
    if not found:
        raise InputError(
            f"{folder} holds no task: no folder in it has a prompt.md. "
            "`codetrial suite new DIR` writes an example."
        )
    tasks = sorted(map(load_task, found), key=lambda task: _DIFFICULTIES.index(task.difficulty))
    return Suite(
        name=about.name or folder.resolve().name,
        version=str(about.version),
        description=about.description,
        canary=about.canary,
        tasks=tuple(tasks),
    )


def _is_task(folder: Path) -> bool:
    return any((folder / name).exists() for name in ("prompt.md", "task.toml", "reference.py"))


def load_task(folder: Path) -> Task:
    path = folder / "task.toml"
    table = read_toml(path) if path.exists() else {}
    kind = table.pop("kind", "function")
    if not isinstance(kind, str) or kind not in _KINDS:
        raise InputError(f"{path}: there is no kind {kind!r}. Choose from: {', '.join(_KINDS)}.")
    if kind == "function" and table.get("language", "python") == "python":
        return _python_task(folder)
    task: Task = import_module(f"{__name__}.{_KINDS[kind]}").load_task(folder, table)
    return task


def _python_task(folder: Path) -> Task:
    settings = read_settings(folder / "task.toml", _TaskFile)
    entries = entries_of(folder)
    later = {int(found[1]): path for path in entries if (found := _STEP.fullmatch(path.name))}
    if sorted(later) != list(range(2, len(later) + 2)):
        raise InputError(
            f"{folder}: the later steps must be step-2, step-3 and so on, with no gap."
        )
    shared = _helpers(folder)
    secured = any((path / _SECURITY).is_file() for path in (folder, *later.values()))
    hidden = "functional" if secured else "tests"
    steps = [_step(folder, settings, {}, _constraints(settings.constraints, folder), hidden)]
    steps += [_step(later[number], settings, shared, [], hidden) for number in sorted(later)]
    wrong = [path for path in entries if re.fullmatch(r"wrong(_.*)?\.py", path.name)]
    return replace(
        settings.task(folder, steps),
        contract=_contract(settings.contract, folder),
        wrong_answers=tuple({_ANSWER: read_text(path)} for path in wrong),
    )


def _contract(source: str, folder: Path) -> str:
    try:
        ast.parse(textwrap.dedent(source))
    except (SyntaxError, ValueError) as error:
        raise InputError(
            f"{folder / 'task.toml'}: `contract` is not Python ({error}). Write assert statements."
        ) from None
    return source if source.strip() else ""


def _helpers(folder: Path, prefix: str = "") -> Tree:
    files: Tree = {}
    for path in entries_of(folder):
        own = not prefix and (_NOT_FOR_TESTS.fullmatch(path.name) or _STEP.fullmatch(path.name))
        if own or (not prefix and _is_test(path.name)):
            continue
        if path.is_dir():
            files |= _helpers(path, f"{prefix}{path.name}/")
        elif path.suffix == ".py":
            files[prefix + path.name] = read_text(path)
        else:
            files[prefix + path.name] = read_data(path)
    return files


def _source(path: Path) -> str:
    """A test that does not parse would make every attempt an error, after it is paid for."""
    text = read_text(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(text)
    except SyntaxError as error:
        raise InputError(f"{path}:{error.lineno}: {error.msg}. Mend the test.") from None
    return text


def _is_test(name: str) -> bool:
    return name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))


def _step(
    folder: Path, settings: _TaskFile, inherited: Tree, rules: list[Check], hidden: str
) -> Step:
    """`hidden` names the score of the ordinary hidden tests."""
    for name in ("prompt.md", "reference.py"):
        if not (folder / name).is_file():
            raise InputError(f"{folder} has no {name}. docs/suites.md describes a task's folder.")
    tests = {path.name: _source(path) for path in entries_of(folder) if _is_test(path.name)}
    if not tests.keys() - {_EXAMPLES}:
        raise InputError(f"{folder} has no hidden tests. Add a pytest file such as test_hidden.py.")
    helpers = inherited | _helpers(folder)
    groups: dict[str, list[str]] = {"examples": [], hidden: []}
    for name in tests:
        groups.setdefault(_score_name(name, hidden), []).append(name)
    checks: list[Check] = [
        Pytest(
            name=score,
            needs={hidden: "examples", "security": hidden}.get(score),
            # A model sees its examples, so they stand alone, without the hidden tests' helpers.
            files=({} if score == "examples" else helpers) | {name: tests[name] for name in names},
            tests=tuple(names),
            shared_process=settings.integrity == "shared",
        )
        for score, names in groups.items()
        if names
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


def _score_name(file: str, hidden: str) -> str:
    if found := re.fullmatch(r"test_constraint_(.+)\.py", file):
        return f"constraint:{found[1].replace('_', '-')}"
    return {_EXAMPLES: "examples", _SECURITY: "security"}.get(file, hidden)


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
    try:
        parsed = ast.parse(f"{text.rstrip(': ')}: ...").body[0]
    except (SyntaxError, ValueError):
        return False
    return isinstance(parsed, ast.FunctionDef | ast.AsyncFunctionDef)
