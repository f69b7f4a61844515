"""MBPP, by Jacob Austin, Augustus Odena and colleagues (2021)."""

import ast

from codetrial.core.checks import Script
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.languages.python.parsing import UNPARSABLE, parse_module
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.task_rows import read_records

_GITHUB = "https://raw.githubusercontent.com"
_ORIGIN = f"{_GITHUB}/google-research/google-research"
_FULL = Pin(
    name="mbpp.jsonl",
    size=563_743,
    sha256="ccf64ceae9c5403bf50a044cb6d505bfd2a2963ee58338ba268fd65beab92a9f",
    urls=(
        f"{_ORIGIN}/master/mbpp/mbpp.jsonl",
        f"{_GITHUB}/Md-Ashraful-Pramanik/MapCoder/0027da71030b/data/MBPPEval/MBPP.jsonl",
    ),
)
_SANITIZED = Pin(
    name="sanitized-mbpp.json",
    size=255_053,
    sha256="ca95deaa9a01ef0a6f439f88bcf0dd3db3563d22f22aad6cae04ebb9a8d8c8e9",
    urls=(f"{_ORIGIN}/05fc35d78564/mbpp/sanitized-mbpp.json",),
)
_SPLITS = {
    "": range(11, 511),
    "/test": range(11, 511),
    "/prompt": range(1, 11),
    "/validation": range(511, 601),
    "/train": range(601, 975),
    "/all": range(1 << 62),
}
VARIANTS = {
    name + split: (pin, numbers)
    for name, pin in (("full", _FULL), ("sanitized", _SANITIZED))
    for split, numbers in _SPLITS.items()
}
# MBPP has no harness of its own. One reference needs about 5 s.
_LIMITS = Limits(cpu_seconds=15.0)


class _Problem(Record):
    task_id: int
    code: str
    test_list: list[str]
    text: str = ""
    prompt: str = ""
    test_setup_code: str = ""
    test_imports: list[str] = []


def load(options: SuiteOptions) -> Suite:
    pin, numbers = choose_variant("mbpp", VARIANTS, options.variant)
    path = locate(pin, options.data)
    if (
        options.data
        and not options.variant
        and not any(p.matches(path) for p in (_FULL, _SANITIZED))
    ):
        numbers = _SPLITS["/all"]  # Whoever made this file has chosen its tasks.
    tasks = {problem.task_id: _task(problem) for problem in read_records(path, _Problem, "mbpp")}
    return Suite(
        name="mbpp",
        tasks=tuple(task for number, task in tasks.items() if number in numbers),
        others=tuple(task for number, task in tasks.items() if number not in numbers),
    )


def _task(problem: _Problem) -> Task:
    assertions = "\n".join(problem.test_list)
    source = f"{problem.test_setup_code}\n{assertions}\n".replace("\r\n", "\n").lstrip("\n")
    reference = "\n".join([*problem.test_imports, problem.code.replace("\r\n", "\n")])
    takes, imports = _needs(source, reference, problem.task_id)
    check = Script(source=source, takes=takes, helpers="\n".join(imports))
    statement = problem.text or problem.prompt
    shown = "\n".join([*problem.test_imports, source.strip()])
    # As comments, because some statements and tests would end a docstring early.
    stub = "".join(f"# {line}\n" for line in f"{statement}\n{shown}".splitlines())
    brief = Brief(
        prompt=f"{statement} Your code should pass these tests:\n\n```python\n{shown}\n```",
        stub=stub + "".join(f"{line}\n" for line in problem.test_imports),
        entry_points=takes,
        stop=("\nassert ", "\nprint(", "\nif __name__", "\n# Write a", "\n```", "\n[DONE]"),
        examples=(check,),
    )
    step = Step(brief=brief, checks=(check,), reference={brief.answer_file: reference})
    return Task(id=str(problem.task_id), steps=(step,), limits=_LIMITS)


def _needs(tests: str, reference: str, task: int) -> tuple[tuple[str, ...], list[str]]:
    """No field names the function. It is what the tests use and the reference defines."""
    try:
        names = [node for node in ast.walk(parse_module(tests)) if isinstance(node, ast.Name)]
        statements = parse_module(reference).body
    except UNPARSABLE as error:
        raise InputError(
            f"task {task} of mbpp is not Python: {error}. Mend the data file."
        ) from None
    used = {n.id for n in names} - {n.id for n in names if isinstance(n.ctx, ast.Store)}
    takes, imports = [], []
    for statement in statements:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef) and statement.name in used:
            takes.append(statement.name)
        elif isinstance(statement, ast.Assign):
            takes += [t.id for t in statement.targets if isinstance(t, ast.Name) and t.id in used]
        elif isinstance(statement, ast.Import | ast.ImportFrom) and any(
            (alias.asname or alias.name) in used for alias in statement.names
        ):
            imports.append(ast.unparse(statement))
    return tuple(dict.fromkeys(takes)), imports
