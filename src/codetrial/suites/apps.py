"""APPS, by Dan Hendrycks, Steven Basart and colleagues (2021)."""

import re
import textwrap
from collections.abc import Callable

from codetrial.core.checks.stdio import TOLERANCE, Stdio, StdioTest, expect_decimals
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.tasks import Brief, Step, Suite, SuiteOptions, Task
from codetrial.core.text import printable
from codetrial.suites.apps_files import Problem, read_problems
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.program_briefs import environment_for, program_brief

PIN = Pin(
    name="selected150.jsonl",
    size=390_742,
    sha256="0f27851c4f48842413a4afdd9aa94c295d5d639af95165e2810869903f219e80",
    urls=(
        "https://raw.githubusercontent.com/Md-Ashraful-Pramanik/MapCoder/0027da71030b/data/APPS/"
        "selected150.jsonl",
    ),
)
_LIMITS = Limits(cpu_seconds=4.0)
_VARIANTS: dict[str, Callable[[Problem], bool]] = {
    "all": lambda problem: True,
    "mapcoder": lambda problem: True,
    "stdin": lambda problem: not problem.function,
    "calls": lambda problem: bool(problem.function),
    "introductory": lambda problem: problem.difficulty == "introductory",
    "interview": lambda problem: problem.difficulty == "interview",
    "competition": lambda problem: problem.difficulty == "competition",
}
# What the APPS harness gives a function, and what the starter code of its problems assumes.
PRELUDE = """\
import sys
import time
import itertools
import collections
import math
import fractions
import random
import heapq
import numpy as np
from itertools import accumulate, product, permutations, combinations
from collections import Counter, OrderedDict, deque, defaultdict, ChainMap
from functools import lru_cache
from math import sqrt, sin, cos, tan, ceil, fabs, floor, gcd, exp, log, log2, pi
from typing import Dict, List, Optional, Set, Tuple
from heapq import *
"""
_HEADING = r"(?i)-*(?:sample |example )?(input|output)\b(?: \d+(?=\n))?:?-*"
_POWER = r"10\s*\^\s*[{(]?\s*[-−]\s*(\d+)|\b1e-(\d+)"
_FRACTION = r"(?i)\berror\b.*?(?<![\d.])0\.(0+1)(?!\d)"
_ACCURACY = (
    r"(?i)absolute|relative|precision|accura|\berror\b"
    r"|differs? from the (?:correct|right|jury|expected|judge)"
)


def load(options: SuiteOptions) -> Suite:
    wanted = choose_variant("apps", _VARIANTS, options.variant)
    language = options.language or "python"
    problems = read_problems(locate(PIN, options.data), as_programs=options.variant == "mapcoder")
    # A function's starter code is Python, and a whole program can be in any language.
    usable = [p for p in problems if p.tests and (language == "python" or not p.function)]
    tasks = [(wanted(problem), _task(problem, language)) for problem in usable]
    if not any(chosen for chosen, _ in tasks):
        raise InputError(f"apps has no such {language} problem with tests. Change the options.")
    untested = tuple(problem.id for problem in problems if not problem.tests)
    note = f"Left out, since they have no tests: {len(untested)} of the problems."
    return Suite(
        name="apps",
        tasks=tuple(task for chosen, task in tasks if chosen),
        others=tuple(task for chosen, task in tasks if not chosen),
        unusable=untested,
        notes=(note,) if untested else (),
    )


def _task(problem: Problem, language: str) -> Task:
    def check(name: str, tests: tuple[StdioTest, ...], reals: bool = False) -> Stdio:
        return Stdio(
            name=name,
            tests=tests,
            language=language,
            tolerance=stated_tolerance(problem.statement),
            function=problem.function,
            prelude=PRELUDE if problem.function else "",
            reals=reals,
        )

    if problem.function:
        brief = _function_brief(problem)
    else:
        shown = tuple(_shown(problem))
        examples = (check("examples", shown, expect_decimals(problem.tests)),) if shown else ()
        brief = program_brief(problem.statement, language, examples)
    known = problem.solution and language == "python"
    reference = {brief.answer_file: problem.solution} if known else {}
    return Task(
        id=problem.id,
        steps=(Step(brief=brief, checks=(check("tests", problem.tests),), reference=reference),),
        limits=_LIMITS,
        family="function-call" if problem.function else "standard-input",
        difficulty=problem.difficulty,
        environment=environment_for(language),
    )


def _function_brief(problem: Problem) -> Brief:
    owner, _, name = problem.function.rpartition(".")
    starter = problem.starter.strip("\n").rstrip()
    asked = f"Write the Python function `{name}`."
    if starter:
        asked = f"Complete this Python code.\n\n```python\n{starter}\n```"
    return Brief(
        prompt=f"{problem.statement.strip()}\n\n{asked}",
        stub=_stub(starter, problem.statement),
        entry_points=(owner or name,),
        stop=("\n```", "\nif __name__", "\nprint(", "\nassert "),
    )


def _stub(starter: str, statement: str) -> str:
    """With a docstring it is whole, so a completion may be a body or a function of its own."""
    if not starter.endswith(":"):
        return ""
    header = starter.expandtabs(4)
    last = header.rpartition("\n")[2]
    text = printable(statement.strip()).replace("\\", "\\\\").replace('"""', '\\"\\"\\"')
    margin = " " * (len(last) - len(last.lstrip()) + 4)
    return f"{header}\n" + textwrap.indent(f'"""{text}\n"""\n', margin)


def _shown(problem: Problem) -> list[StdioTest]:
    """The tests that the statement itself gives, input and output, as its examples."""
    words = re.sub(_HEADING, lambda heading: f" <{heading[1].lower()}> ", problem.statement)
    text = f" {' '.join(words.split())} "
    return [
        test
        for test in problem.tests
        if len(test.input) < len(text)
        and f" {' '.join(['<input>', *test.input.split(), '<output>', *test.outputs[0].split()])} "
        in text
    ]


def stated_tolerance(statement: str) -> float:
    """Never less than the default: the expected outputs often have too few digits."""
    sentences = [s for s in re.split(r"\.\s|\n", statement) if re.search(_ACCURACY, s)]
    powers = [int(a or b) for s in sentences for a, b in re.findall(_POWER, s)]
    powers += [len(digits) for s in sentences for digits in re.findall(_FRACTION, s)]
    return max([TOLERANCE, *(float(f"1e-{power}") for power in powers if 2 <= power < 6)])
