"""MultiPL-E, by Federico Cassano and colleagues (2022): HumanEval, translated by rule."""

import re

from codetrial.core.checks import Harness
from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.rows import read_rows
from codetrial.core.tasks import Step, Suite, SuiteOptions, Task
from codetrial.languages.lexing import substitute
from codetrial.languages.names import language_named
from codetrial.suites.datasets import Pin, choose_variant
from codetrial.suites.harness_briefs import completion_brief, files_of
from codetrial.suites.task_rows import convert_records

_SOURCE = (
    "https://raw.githubusercontent.com/QwenLM/Qwen2.5-Coder/d5ead97fea36/qwencoder-eval/base/"
    "benchmarks/multiple-eval/data"
)
_FILES = {
    "js": (297_853, "634e2eee8d6e22de07c121b972207683dd96be76256bf44bdfc1a3386b739287"),
    "ts": (304_732, "4b1af1050c9f226335d54a8c80553c39454a525cace3e67bdcfcc9092ba02637"),
    "cpp": (388_688, "8717eabdf202137158c84506144b0fb1e73d5ecccbe5363ec79009ca014df629"),
    "java": (454_059, "b21b015763452ec4f9f4e0e6425148ec331ace4da1232c8b4d441186185f6265"),
    "go": (432_325, "7f5dfe3ff001049b1221e9d21a8119b5cbc38eb87c97fefc5d57fa7adc1df888"),
    "rs": (306_470, "e33f562838e973b7e6b8d76dbc1fb84b076d7426629b4cdc624f12678778d2fa"),
}
PINS = {
    str(language_named(name)): Pin(
        name=f"multipl-e-humaneval-{name}.jsonl",
        size=size,
        sha256=sha256,
        urls=(f"{_SOURCE}/humaneval-{name}.jsonl",),
    )
    for name, (size, sha256) in _FILES.items()
}
_SECONDS = {"javascript": 5, "typescript": 15, "cpp": 15, "java": 15, "go": 30, "rust": 5}
_ENTRY_POINT = re.compile(r"candidate :?= (\w+)|assert\((\w+)\(")
_PRELUDES = {"cpp": ("bits/stdc++.h",), "go": ("testing", "fmt")}


class Problem(Record):
    task_id: str
    language: str
    prompt: str
    tests: str
    stop_tokens: tuple[str, ...] = ()


def load(options: SuiteOptions) -> Suite:
    pins = choose_variant("multipl-e", {"humaneval": PINS}, options.variant)
    # Every language has the same names, so an id is the language and the name.
    rows = [
        (row.where, row.fields | _id_of(row.fields))
        for path in files_of("multipl-e", pins, options)
        for row in read_rows(path)
    ]
    return Suite(
        name="multipl-e", tasks=tuple(map(_task, convert_records(rows, Problem, "multipl-e")))
    )


def _id_of(fields: dict[str, object]) -> dict[str, str]:
    if not (name := fields.get("name") or fields.get("task_id")):
        return {}
    label = str(fields.get("language"))
    return {"task_id": f"{language_named(label) or label}/{name}"}


def _task(problem: Problem) -> Task:
    language = language_named(problem.language) or ""
    if language not in PINS:
        raise InputError(
            f"multipl-e has no language {problem.language!r}. --data must be for one of: "
            f"{', '.join(PINS)}."
        )
    if not (called := _ENTRY_POINT.search(problem.tests)):
        raise InputError(f"the tests of {problem.task_id} call no function. Check --data.")
    name = called[1] or called[2]
    check = Harness(
        language=language,
        source=_standing_alone(problem, language, name),
        takes=("Problem",) if language == "java" else (name,),
        prelude=_PRELUDES.get(language, ()),
        libraries=("javatuples",) if language == "java" else (),
        closes_braces=True,
    )
    brief = completion_brief(language, problem.prompt, name, problem.stop_tokens)
    return Task(
        id=problem.task_id,
        steps=(Step(brief=brief, checks=(check,)),),
        limits=Limits(cpu_seconds=_SECONDS[language]),
        family=language,
        environment=Environment(language=language),
    )


def _standing_alone(problem: Problem, language: str, name: str) -> str:
    """In C++, Java and Rust they begin with the brace that ends the answer's function."""
    tests = problem.tests.lstrip().removeprefix("}")
    if language == "rust":
        return " ".join(re.findall(r"(?m)^use .*;", problem.prompt)) + tests
    if language != "java":
        return tests
    imports = " ".join(re.findall(r"(?m)^import .*;", problem.prompt))
    calls = substitute(rf"\bassert\({name}\(", f"assert(Problem.{name}(", tests, language)
    return f"{imports} class Main {{{calls}"
