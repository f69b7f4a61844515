"""BigCodeBench, by Terry Yue Zhuo and the BigCode annotators (2024)."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

from codetrial.core.checks import Unittest
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.records import Record
from codetrial.core.rows import read_rows
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.suites.bigcodebench_packages import environment_for, imported
from codetrial.suites.datasets import Pin, locate
from codetrial.suites.humaneval import make_brief
from codetrial.suites.task_rows import convert_records

_GITHUB = "https://raw.githubusercontent.com"
FULL = Pin(
    name="BigCodeBench.jsonl.gz",
    size=6_965_021,
    sha256="33baf4f414eb34507f1a8fd55ef9bcd79c1f9b4c3e8e2544f023edac1b20afec",
    urls=(
        f"{_GITHUB}/bigcode-project/bigcodebench-annotation/a3b89850db67/hf_data/"
        "BigCodeBench.jsonl.gz",
    ),
)
HARD = Pin(
    name="bigcodebench_hard.json",
    size=1_347_524,
    sha256="5e7a87ff1085eafb13b2d570277bcb53dba68201717b4fc987a3f2b86a23869c",
    urls=(
        f"{_GITHUB}/QwenLM/Qwen2.5-Coder/d5ead97fea36/qwencoder-eval/base/benchmarks/bigcodebench/"
        "data/bigcodebench_hard.json",
    ),
)
_CHOICES = (("complete", "instruct"), ("full", "hard"), ("stdlib",))
_LIMITS = Limits(cpu_seconds=240.0)
_PREDEFINED = "import os, sys\nfrom os import environ\n"
"""The benchmark's harness gives every answer these."""


class _Problem(Record):
    task_id: str
    complete_prompt: str
    instruct_prompt: str
    code_prompt: str
    canonical_solution: str
    test: str
    entry_point: str
    libs: str | list[str] = ""

    @property
    def packages(self) -> set[str]:
        """`libs` is a list, or a list written as text."""
        return set(re.findall(r"\w+", str(self.libs))) - sys.stdlib_module_names


def load(options: SuiteOptions) -> Suite:
    words = _read_variant(options.variant or "complete")
    path = locate(HARD if "hard" in words else FULL, options.data)
    problems = convert_records(_rows(path), _Problem, "bigcodebench")
    if "hard" in words and options.data and FULL.matches(path):
        raise InputError(f"{path} is the full set. Drop --data, or drop `hard` from --variant.")
    tasks = [(_task(p, "instruct" in words), "stdlib" in words and p.packages) for p in problems]
    style = "instruct" if "instruct" in words else "complete"
    return Suite(
        name="bigcodebench",
        version="-".join([style, *(word for word in ("hard", "stdlib") if word in words)]),
        tasks=tuple(task for task, other in tasks if not other),
        others=tuple(task for task, other in tasks if other),
        screen=True,
    )


def _read_variant(variant: str) -> set[str]:
    words = set(re.split(r"[-/,+_ ]", variant))
    if words.difference(*_CHOICES) or any(len(words.intersection(c)) > 1 for c in _CHOICES):
        raise InputError(
            f"bigcodebench has no variant {variant!r}. Choose complete or instruct, full or hard, "
            "and stdlib if you like, as in instruct/hard."
        )
    return words


def _rows(path: Path) -> Iterator[tuple[str, object]]:
    """The hard set comes as one object, keyed by id."""
    for row in read_rows(path):
        keyed = row.fields and all(isinstance(value, dict) for value in row.fields.values())
        if keyed:
            yield from ((f"{row.where}: {key}", value) for key, value in row.fields.items())
        else:
            yield row.where, row.fields


def _task(problem: _Problem, instruct: bool) -> Task:
    check = Unittest(
        source=problem.test,
        takes=(problem.entry_point,),
        # As in the benchmark's calibrated score: a reply need not repeat the prompt's imports.
        prelude=f"{_PREDEFINED}{problem.code_prompt}\n    pass\n",
    )
    brief = make_brief(problem.complete_prompt, problem.entry_point)
    if instruct:
        brief = Brief(
            prompt=problem.instruct_prompt,
            stub=problem.code_prompt,
            entry_points=brief.entry_points,
            stop=brief.stop,
        )
    reference = problem.complete_prompt + problem.canonical_solution
    modules = problem.packages | imported(reference) | imported(problem.test)
    return Task(
        id=problem.task_id,
        steps=(Step(brief=brief, checks=(check,), reference={brief.answer_file: reference}),),
        limits=_LIMITS,
        family="packages" if problem.packages else "standard-library",
        environment=environment_for(modules),
    )
