"""QuixBugs, by Derrick Lin, James Koppel, Angela Chen and Armando Solar-Lezama (2017)."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from codetrial.core.checks import Cases
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.rows import read_rows
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.core.text import read_text, unix_newlines
from codetrial.suites import quixbugs_quirks as quirks
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.task_rows import convert_records

PIN = Pin(
    name="quixbugs.jsonl",
    size=127_976,
    sha256="67b29101332214c746bd99b178604ee3d1f3a79bd3f5368164ff6af669c1f3af",
    urls=(),
    advice="Run `git clone https://github.com/jkoppel/QuixBugs` and `git -C QuixBugs checkout "
    "4257f44b0ff1`, then add --data QuixBugs.",
)
# Its own tests set no limit, and some of the bugs never end.
_LIMITS = Limits(cpu_seconds=2.0)


class _Problem(Record):
    task_id: str
    buggy_python: str
    correct_python: str
    testcases: list[tuple[list[Any], Any]]


def load(options: SuiteOptions) -> Suite:
    path = locate(choose_variant("quixbugs", {"python": PIN}, options.variant), options.data)
    rows = _repository_rows(path) if path.is_dir() else _packed_rows(path)
    problems = convert_records(rows, _Problem, "quixbugs")
    return Suite(name="quixbugs", tasks=tuple(map(_task, problems)))


def _packed_rows(path: Path) -> Iterator[tuple[str, object]]:
    for row in read_rows(path):
        if not isinstance(name := row.fields.get("name"), str):
            raise InputError(f"{row.where}: this is no task of quixbugs: it has no `name`.")
        yield row.where, row.fields | {"task_id": name}


def _repository_rows(folder: Path) -> Iterator[tuple[str, object]]:
    files = sorted(folder.glob("json_testcases/*.json"))
    if not files:
        raise InputError(f"{folder} has no json_testcases/*.json. {PIN.advice}")
    for file in files:
        fields = {
            "task_id": file.stem,
            "buggy_python": read_text(folder / "python_programs" / f"{file.stem}.py"),
            "correct_python": read_text(folder / "correct_python_programs" / f"{file.stem}.py"),
            "testcases": list(_cases(file)),
        }
        yield str(file), fields


def _cases(file: Path) -> Iterator[object]:
    for number, line in enumerate(read_text(file).split("\n"), 1):
        try:
            if line.strip():
                yield json.loads(line)
        except ValueError as error:
            raise InputError(f"{file}:{number}: this is not JSON ({error}). Mend it.") from None


def _task(problem: _Problem) -> Task:
    name = problem.task_id
    buggy, correct = map(unix_newlines, (problem.buggy_python, problem.correct_python))
    inputs = [given for given, _ in problem.testcases if not quirks.is_skipped(name, given)]
    check = Cases(
        function=name,
        reference=correct,
        inputs=json.dumps(inputs),
        observe=quirks.OBSERVE.get(name, ""),
        accept=quirks.acceptance(name, inputs),
    )
    brief = Brief(
        prompt=f"The function `{name}` has a bug in one line. Fix it, so that the function does "
        "what the text below it describes.",
        files={"solution.py": buggy},
        entry_points=(name,),
    )
    return Task(
        id=name,
        steps=(Step(brief=brief, checks=(check,), reference={"solution.py": correct}),),
        limits=_LIMITS,
        family="debugging",
        contract=quirks.contract(name),
    )
