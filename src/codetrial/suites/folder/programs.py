"""Tasks of the kind `program`, as docs/programs.md describes their folders."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from codetrial.core.checks.stdio import TOLERANCE, Stdio, StdioTest, expect_decimals
from codetrial.core.errors import InputError
from codetrial.core.tasks import Step, Task
from codetrial.core.text import read_text
from codetrial.languages.python.parsing import parse
from codetrial.suites.folder.files import (
    TaskSettings,
    entries_of,
    read_python,
    read_settings,
    require_files,
    wrong_answers,
)
from codetrial.suites.program_briefs import environment_for, naming, program_brief

_INPUT = ".in"
_OUTPUTS = (".out", ".ans")
_SEE = "docs/programs.md describes a program's folder."


class _TaskFile(TaskSettings):
    language: str = "python"
    tolerance: Annotated[float, msgspec.Meta(ge=0, lt=1)] = TOLERANCE


def load_task(folder: Path, table: Mapping[str, Any]) -> Task:
    settings = read_settings(folder / "task.toml", _TaskFile, table)
    language = settings.language
    named = naming(language, f"{folder / 'task.toml'}: ")
    main_file, suffix = named.answer_file, named.suffix
    require_files(folder, ("prompt.md", f"reference{suffix}"), _SEE)
    shown, hidden = read_tests(folder / "examples"), read_tests(folder / "tests")
    if not hidden:
        raise InputError(f"{folder} has no hidden tests. Add tests/1.in and tests/1.out. {_SEE}")
    checker = read_checker(folder / "checker.py")
    check = Stdio(tests=hidden, language=language, tolerance=settings.tolerance, checker=checker)
    check = replace(check, reals=expect_decimals((*shown, *hidden)))
    examples = (replace(check, name="examples", tests=shown),) if shown else ()
    statement = "\n\n".join([read_text(folder / "prompt.md").strip(), *map(_example, shown)])
    brief = program_brief(statement, language, examples)
    if (start := folder / f"start{suffix}").is_file():
        brief = replace(brief, files={main_file: read_text(start)})
    step = Step(
        brief=brief,
        checks=(*examples, replace(check, needs="examples" if shown else None)),
        reference={main_file: read_text(folder / f"reference{suffix}")},
    )
    task = settings.task(folder, [step])
    return replace(
        task,
        environment=replace(task.environment, language=environment_for(language).language),
        wrong_answers=wrong_answers(folder, main_file),
    )


def read_tests(folder: Path) -> tuple[StdioTest, ...]:
    """No file is passed over, since a test that is missed would let wrong answers pass."""
    files = entries_of(folder) if folder.is_dir() else []
    inputs: dict[str, Path] = {}
    outputs: dict[str, list[Path]] = {}
    for file in files:
        if file.suffix.lower() == _INPUT:
            inputs[file.stem] = file
        elif file.suffix.lower() in _OUTPUTS:
            outputs.setdefault(file.stem, []).append(file)
        else:
            raise InputError(f"{file} is no test. Name each pair NAME.in and NAME.out. {_SEE}")
    for name in sorted(inputs.keys() ^ outputs.keys()):
        lacking = name + (_OUTPUTS[0] if name in inputs else _INPUT)
        raise InputError(f"{folder} has no {lacking}. Each test needs its input and its output.")
    return tuple(
        StdioTest(
            name=f"{folder.name}/{name}",
            input=_ended(read_text(inputs[name])),
            outputs=tuple(map(read_text, outputs[name])),
        )
        for name in sorted(inputs, key=lambda name: re.sub(r"\d+", lambda n: n[0].zfill(20), name))
    )


def _ended(text: str) -> str:
    """Editors drop the last line end, which a program that reads lines may count on."""
    return text if text.endswith("\n") or not text else text + "\n"


def read_checker(path: Path) -> str:
    if not path.exists():
        return ""
    if not parse(source := read_python(path)):
        raise InputError(f"{path} is empty. Write the checker, or remove the file. {_SEE}")
    return source


def _example(test: StdioTest) -> str:
    fence = "`" * max(
        [3, *(len(run) + 1 for run in re.findall("`+", test.input + test.outputs[0]))]
    )
    given, printed = (f"{fence}\n{_ended(text)}{fence}" for text in (test.input, test.outputs[0]))
    return f"Example input:\n\n{given}\n\nIts output:\n\n{printed}"
