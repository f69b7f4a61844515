"""HumanEvalPack, by Niklas Muennighoff and colleagues (2023): HumanEval in six languages."""

import re

import msgspec
from msgspec.structs import replace

from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.languages.names import LANGUAGES, language_named
from codetrial.suites import humaneval
from codetrial.suites.datasets import Pin, choose_variant
from codetrial.suites.harness_briefs import completion_brief, files_of
from codetrial.suites.humanevalpack_tests import Problem, harness, unfinished_function
from codetrial.suites.task_rows import read_records

_SOURCE = "https://raw.githubusercontent.com/bigcode-project/octopack/e17a8f647026"
_FILES = {
    "python": (537_907, "b1376d72be4bd016a62ad043d9de3846edb8d63edf1222da802a31330c14c3a7"),
    "js": (479_665, "04c86c1fac5f33818d9187cba278ed1dfc66cc259372dd8342126aa580fb7569"),
    "java": (710_974, "a8d077d300bbdc2eda91e1a733deb2944678bce8fcc7eb272214626516768cc1"),
    "go": (520_781, "0ee2cdca46d70afb33d913a0d4b205624fe4ded2f28c2efdb241727221837993"),
    "cpp": (519_422, "891a390c1b9d2cb85dd8fbebcf1d88dbdd565734a6b2b3259f9ddb3fe95e33d7"),
    "rust": (497_152, "01ece28eaf490d7af037ce53095083dacfd38022cf5b82662ccb78024dc269a1"),
}
PINS = {
    str(language_named(name)): Pin(
        name=f"humanevalpack-{name}.jsonl",
        size=size,
        sha256=sha256,
        urls=(f"{_SOURCE}/evaluation/create/humaneval-x/data/{name}/data/humanevalpack.jsonl",),
    )
    for name, (size, sha256) in _FILES.items()
}
# Its own harness's. That gives Rust 300 s, in order to compile crates, which here takes none.
_SECONDS = {"python": 10, "javascript": 10, "java": 10, "go": 20, "cpp": 60, "rust": 60}
_VARIANTS = {"write": "write", "fix": "fix", "fix-tests": "fix-tests"}


def load(options: SuiteOptions) -> Suite:
    variant = choose_variant("humanevalpack", _VARIANTS, options.variant)
    problems = [
        problem
        for path in files_of("humanevalpack", PINS, options)
        for problem in read_records(path, Problem, "humanevalpack")
    ]
    tasks = tuple(_task(problem, variant) for problem in problems)
    return Suite(name="humanevalpack", version="" if variant == "write" else variant, tasks=tasks)


def _task(problem: Problem, variant: str) -> Task:
    language = language_named(problem.task_id.partition("/")[0]) or ""
    if language not in PINS:
        raise InputError(
            f"{problem.task_id!r} is no id of humanevalpack's, such as Go/0. Check --data."
        )
    step = _python_step(problem) if language == "python" else _step(problem, language)
    if variant != "write":
        step = replace(step, brief=_to_fix(step.brief, problem, shows_tests=variant == "fix-tests"))
    return Task(
        id=problem.task_id,
        steps=(step,),
        limits=Limits(cpu_seconds=_SECONDS[language]),
        family=language,
        environment=Environment(language="" if language == "python" else language),
    )


def _python_step(problem: Problem) -> Step:
    test = re.sub(r"\ncheck\(\w+\)\s*\Z", "\n", problem.test)
    fields = msgspec.structs.asdict(problem) | {"test": test}
    return humaneval.make_task(msgspec.convert(fields, humaneval.Problem)).steps[0]


def _step(problem: Problem, language: str) -> Step:
    stop = "\n    }\n" if language == "java" else "\n}"
    name = unfinished_function(problem, language)
    brief = completion_brief(language, problem.prompt, name, (stop, "\n```"))
    if problem.example_test not in (None, "", "None"):
        examples = harness(problem, language, str(problem.example_test))
        brief = replace(brief, examples=(replace(examples, name="examples"),))
    return Step(
        brief=brief,
        checks=(harness(problem, language, problem.test),),
        reference={brief.answer_file: problem.prompt + problem.canonical_solution},
    )


def _to_fix(brief: Brief, problem: Problem, *, shows_tests: bool) -> Brief:
    """The model learns what is right from the docstring, or else from the tests themselves."""
    if not problem.buggy_solution:
        raise InputError(f"{problem.task_id} has no buggy_solution to fix. Check --data.")
    language, head = brief.language, problem.prompt
    prompt = f"Fix the bug in the {LANGUAGES[language].title} function `{brief.entry_points[0]}`."
    if shows_tests:
        prompt += f" It must pass these tests:\n\n```{language}\n{problem.test.strip()}\n```"
        # Go's declarations lack the helpers that its prompts have.
        head = re.sub(r"(?m)^//.*\n", "", head) if language == "go" else problem.declaration
    files = {brief.answer_file: head + problem.buggy_solution}
    return replace(brief, prompt=prompt, files=files, stub=head)
