"""HumanEval, by Mark Chen and colleagues (2021)."""

import ast

from codetrial.core.checks import Script
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.languages.python.parsing import parse
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.task_rows import read_records

PIN = Pin(
    name="HumanEval.jsonl.gz",
    size=214_438,
    sha256="1d49078ba3e2b196b9344535bef34a43021f038fad9561d6ee7c53450609a6a2",
    urls=(
        "https://raw.githubusercontent.com/openai/human-eval/6d43fb980f9f/data/HumanEval.jsonl.gz",
    ),
)
LIMITS = Limits(cpu_seconds=3.0)
_END_OF_FUNCTION = ("\nclass ", "\ndef ", "\n#", "\nif ", "\nprint", "\nassert ", "\n```")


class Problem(Record):
    task_id: str | int
    prompt: str
    entry_point: str
    test: str
    canonical_solution: str = ""


def load(options: SuiteOptions) -> Suite:
    pin = choose_variant("humaneval", {"original": PIN}, options.variant)
    problems = read_records(locate(pin, options.data), Problem, "humaneval")
    return Suite(name="humaneval", tasks=tuple(map(make_task, problems)))


def make_brief(stub: str, entry_point: str) -> Brief:
    return Brief(
        prompt=f"Complete this Python function.\n\n```python\n{stub.strip()}\n```",
        stub=stub,
        entry_points=(_first_name(entry_point),),
        stop=_END_OF_FUNCTION,
    )


def make_task(problem: Problem) -> Task:
    check = Script(
        source=f"{problem.test}\ncheck({problem.entry_point})\n",
        takes=(_first_name(problem.entry_point),),
        helpers=_helpers(problem),
    )
    brief = make_brief(problem.prompt, problem.entry_point)
    reference = {brief.answer_file: problem.prompt + problem.canonical_solution}
    step = Step(brief=brief, checks=(check,), reference=reference)
    return Task(id=str(problem.task_id), steps=(step,), limits=LIMITS)


def _first_name(entry_point: str) -> str:
    """Some data sets give an expression, such as `Solution().solve`."""
    return entry_point.partition("(")[0].partition(".")[0].strip()


def _helpers(problem: Problem) -> str:
    """What the tests use, such as an encoder whose inverse is asked for, is the prompt's own."""
    prompt = problem.prompt
    if prompt.rstrip().endswith(('\n    """', "\n    '''")) and "class " not in prompt:
        return prompt
    for ending in ("", problem.canonical_solution, "\n    pass"):
        if (statements := parse(prompt + ending)) is not None:
            # The answer builds its results from its own copy of a class, so the tests take that.
            classes = {each.name for each in statements if isinstance(each, ast.ClassDef)}
            return prompt + ending + "".join(f"\ndel {name}" for name in sorted(classes))
    return ""
