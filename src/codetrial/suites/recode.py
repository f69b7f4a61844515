"""ReCode, by Shiqi Wang and colleagues (2022): HumanEval's prompts, changed but not in meaning."""

import re
from pathlib import Path

from msgspec.structs import replace

from codetrial.core.folders import expanded
from codetrial.core.tasks import Suite, SuiteOptions, Task
from codetrial.languages.python.parsing import compiles
from codetrial.suites import humaneval
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.humaneval import Problem
from codetrial.suites.recode_files import FILES, OLD_NAMES, PARTIAL, SPOILT
from codetrial.suites.task_rows import read_records

_RELEASE = "https://raw.githubusercontent.com/amazon-science/recode/66885222dc27/dataset-release"
_HALF_WRITTEN = ("natgen", "format")
_MANGLED_QUOTES = re.compile(r"""["'\s.]*\Z""")
VARIANTS = {family: (family, tuple(files)) for family, files in FILES.items()} | {
    change: (family, (change,)) for family, files in FILES.items() for change in files
}


def load(options: SuiteOptions) -> Suite:
    family, changes = choose_variant("recode", VARIANTS, options.variant)
    if options.data:
        # One file has no unchanged prompts to be compared with, so it is a plain suite.
        change = next((c for f in FILES for c in FILES[f] if _is(f, c, options.data)), "")
        sound, spoilt = _tasks(expanded(options.data), change)
        unusable = tuple(task.id for task in spoilt)
        return Suite(name="recode", tasks=tuple(sound), unusable=unusable, notes=_note(spoilt))
    nominal = _pin("nominal/humaneval_partial.jsonl", PARTIAL)
    originals, _ = _tasks(locate(nominal if family in _HALF_WRITTEN else humaneval.PIN), "")
    variants: list[Task] = []
    left_out: list[Task] = []
    for change in changes:
        found = _tasks(locate(_change_pin(family, change)), change)
        for kept, tasks in zip((variants, left_out), found, strict=True):
            kept += (replace(task, id=f"{task.id}~{change}", origin=task.id) for task in tasks)
    return Suite(
        name="recode",
        version=options.variant or family,
        tasks=tuple(originals),
        variants=tuple(variants),
        unusable=tuple(task.id for task in left_out),
        notes=_note(left_out),
    )


def _pin(path: str, content: tuple[int, str]) -> Pin:
    return Pin(
        name=path.rpartition("/")[2],
        size=content[0],
        sha256=content[1],
        urls=(f"{_RELEASE}/{path}",),
    )


def _change_pin(family: str, change: str) -> Pin:
    path = f"perturbed_finalized/humaneval/full/{family}/humaneval_{change}_s0.jsonl"
    return _pin(path, FILES[family][change])


def _is(family: str, change: str, file: str) -> bool:
    return _change_pin(family, change).matches(expanded(file))


def _tasks(path: Path, change: str) -> tuple[list[Task], list[Task]]:
    """Those that can be solved, and those whose code the change has broken."""
    sound: list[Task] = []
    spoilt: list[Task] = []
    for published in read_records(path, Problem, "recode"):
        number = str(published.task_id).rpartition("/")[2]
        renamed = _renamed(published, OLD_NAMES[number]) if number in OLD_NAMES else published
        problem = next(
            (p for p in _mendings(renamed) if compiles(p.prompt + p.canonical_solution)), None
        )
        usable = problem and number not in SPOILT.get(change, "").split()
        (sound if usable else spoilt).append(humaneval.make_task(problem or published))
    return sound, spoilt


def _renamed(problem: Problem, old: str) -> Problem:
    def rename(source: str) -> str:
        return re.sub(rf"\b{old}\(", lambda _: f"{problem.entry_point}(", source)

    solution = rename(problem.canonical_solution)
    return replace(problem, canonical_solution=solution, test=rename(problem.test))


def _mendings(problem: Problem) -> list[Problem]:
    """Some changes were not made to the solution, and some ate the docstring's closing quotes."""
    tabbed = re.sub(
        r"(?m)^( {4})+", lambda found: "\t" * (len(found[0]) // 4), problem.canonical_solution
    )
    mended = [problem, replace(problem, canonical_solution=tabbed)]
    text = _MANGLED_QUOTES.sub("", problem.prompt, count=1)
    return mended + [replace(problem, prompt=f"{text}\n    {mark * 3}\n") for mark in "\"'"]


def _note(left_out: list[Task]) -> tuple[str, ...]:
    if not left_out:
        return ()
    return (
        f"The suite leaves out {len(left_out)} of its prompts, such as {left_out[0].id}: the "
        "change broke their code, so the published solution fails.",
    )
