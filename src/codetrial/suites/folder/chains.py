"""Reads and writes tasks of the kind `chain`, as docs/codeflow.md describes their folders."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from codetrial.core.checks.calls import Call
from codetrial.core.checks.stdio import TOLERANCE, Stdio
from codetrial.core.errors import InputError
from codetrial.core.records import Record, Tree
from codetrial.core.tasks import Task
from codetrial.core.text import read_text, read_toml
from codetrial.suites.chains import Chain, Link, fault_of, with_chain
from codetrial.suites.folder import programs
from codetrial.suites.folder.files import (
    TaskSettings,
    read_python,
    read_settings,
    require_files,
    step_folders,
    write_folder,
)

_SEE = "docs/codeflow.md describes a chain's folder."
_Tolerance = Annotated[float, msgspec.Meta(ge=0, lt=1)]


class ChainSettings(TaskSettings):
    source: str = ""
    """Where the code came from, for people."""
    tolerance: _Tolerance = 1e-12


class _StepFile(Record, forbid_unknown_fields=True):
    name: str
    signature: str = ""
    depends_on: tuple[str, ...] = ()
    together: tuple[str, ...] = ()
    tolerance: _Tolerance = TOLERANCE
    """For decimals that a program prints."""
    examples: tuple[Call, ...] = ()
    calls: tuple[Call, ...] = ()


def load_task(folder: Path, table: Mapping[str, Any]) -> Task:
    settings, chain = read_chain(folder, table)
    return with_chain(settings.task(folder, ()), chain)


def read_chain(folder: Path, table: Mapping[str, Any]) -> tuple[ChainSettings, Chain]:
    """`table` is what task.toml holds."""
    given = {key: value for key, value in table.items() if key != "kind"}
    settings = read_settings(folder / "task.toml", ChainSettings, given, _SEE)
    if not (steps := step_folders(folder, first=1)):
        raise InputError(f"{folder} needs folders step-1, step-2 and so on. {_SEE}")
    background = folder / "prompt.md"
    chain = Chain(
        links=tuple(map(_link, steps)),
        background=read_text(background).strip() if background.exists() else "",
        given=_python(folder / "given.py"),
        setup=_python(folder / "call_setup.py"),
        tolerance=settings.tolerance,
    )
    if fault := fault_of(chain):
        raise InputError(f"{folder}: {fault}. {_SEE}")
    return settings, chain


def _link(folder: Path) -> Link:
    require_files(folder, ("step.toml", "prompt.md", "reference.py"), _SEE)
    step = read_settings(folder / "step.toml", _StepFile, read_toml(folder / "step.toml"), _SEE)
    if not (reference := _python(folder / "reference.py")).strip():
        raise InputError(f"{folder / 'reference.py'} is empty. Write {step.name} there.")
    program = None
    if (folder / "tests").is_dir() and (tests := programs.read_tests(folder / "tests")):
        checker = programs.read_checker(folder / "checker.py")
        program = Stdio(tests=tests, tolerance=step.tolerance, checker=checker)
    return Link(
        name=step.name,
        statement=read_text(folder / "prompt.md").strip(),
        signature=step.signature,
        depends_on=step.depends_on,
        together=step.together,
        reference=reference,
        examples=step.examples,
        calls=step.calls,
        program=program,
    )


def _python(path: Path) -> str:
    return read_python(path) if path.exists() else ""


def write_task(folder: Path, settings: ChainSettings, chain: Chain) -> None:
    write_folder(folder, task_files(settings, chain))


def task_files(settings: ChainSettings, chain: Chain) -> Tree:
    """The folder that `read_chain` reads back as these two."""
    if fault := fault_of(chain):
        raise InputError(f"this chain cannot be written: {fault}.")
    settings = msgspec.structs.replace(settings, tolerance=chain.tolerance)
    optional = {
        "prompt.md": chain.background,
        "given.py": chain.given,
        "call_setup.py": chain.setup,
    }
    files = {"task.toml": 'kind = "chain"\n' + _toml(settings)}
    files |= {name: _ended(text) for name, text in optional.items() if text.strip()}
    for number, link in enumerate(chain.links, 1):
        files |= {f"step-{number}/{name}": text for name, text in _step_files(link).items()}
    return files


def _step_files(link: Link) -> Tree:
    step = _StepFile(
        name=link.name,
        signature=link.signature,
        depends_on=link.depends_on,
        together=link.together,
        tolerance=link.program.tolerance if link.program else TOLERANCE,
    )
    # One table for each call, where the library would put short ones on a line each.
    tables = [
        f"\n[[{title}]]\n{_toml(call)}"
        for title, calls in (("examples", link.examples), ("calls", link.calls))
        for call in calls
    ]
    files = {
        "step.toml": "".join([_toml(step), *tables]),
        "prompt.md": _ended(link.statement),
        "reference.py": _ended(link.reference),
    }
    if link.program and link.program.checker:
        files["checker.py"] = link.program.checker
    for number, test in enumerate(link.program.tests if link.program else (), 1):
        if not 1 <= len(test.outputs) <= 2:
            raise InputError(f"a test of {link.name} needs one right output or two, or a checker.")
        files[f"tests/{number}.in"] = test.input
        files |= dict(
            zip((f"tests/{number}.out", f"tests/{number}.ans"), test.outputs, strict=False)
        )
    return files


def _toml(record: Record) -> str:
    import tomli_w

    defaults = {field.name: field.default for field in msgspec.structs.fields(record)}
    values = msgspec.structs.asdict(record)
    return tomli_w.dumps({key: value for key, value in values.items() if value != defaults[key]})


def _ended(text: str) -> str:
    return text.rstrip("\n") + "\n"
