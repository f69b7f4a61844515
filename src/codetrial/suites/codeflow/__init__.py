"""CodeFlowBench: Repo, from GitHub projects, and Comp, from Codeforces."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import msgspec
from msgspec.structs import replace

from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.limits import Limits
from codetrial.core.rows import read_rows
from codetrial.core.tasks import Suite, SuiteOptions, Task
from codetrial.suites.chains import Chain, fault_of, with_chain
from codetrial.suites.codeflow.comp import comp_chain
from codetrial.suites.codeflow.records import Problem, Unusable
from codetrial.suites.codeflow.repo import PACKAGES, repo_chain
from codetrial.suites.datasets import Pin, choose_variant, locate
from codetrial.suites.source_facts import modules_in
from codetrial.suites.task_rows import no_task

_COMMIT = "aac63fc3eedf90e4ddb4c3876c900cfa0ef5c034"
_REPO = Pin(
    name="codeflowbench_repo.json",
    size=1_154_543,
    sha256="95f3a8acf69480bba65bdecc0805dbffe32a619df50f8eb0754ce8a0a541296c",
    urls=(
        f"https://raw.githubusercontent.com/Rise-1210/codeflow/{_COMMIT}"
        "/data/codeflowbench_repo.json",
    ),
)
_LIMITS = Limits(cpu_seconds=5.0)
_VARIANTS = {"packages": True, "stdlib": False}


def load_repo(options: SuiteOptions) -> Suite:
    with_packages = choose_variant("codeflow-repo", _VARIANTS, options.variant)

    def build(problem: Problem, task: Task) -> Task:
        chain = _sound(repo_chain(problem))
        imported = modules_in(chain.setup, *(link.reference for link in chain.links))
        outside = sorted(imported - sys.stdlib_module_names)
        if missing := [name for name in outside if not with_packages or name not in PACKAGES]:
            why = "this suite does not install" if with_packages else "--variant stdlib rules out"
            raise Unusable(f"it needs {missing[0]}, which {why}")
        environment = Environment(packages=tuple(sorted({PACKAGES[name] for name in outside})))
        return with_chain(replace(task, family=problem.domain, environment=environment), chain)

    return _suite("codeflow-repo", locate(_REPO, options.data), build)


def load_comp(options: SuiteOptions) -> Suite:
    if options.variant:
        raise InputError("codeflow-comp has no variants. Drop --variant.")
    if not options.data:
        raise InputError(
            "codeflow-comp's file holds Codeforces' text, and is not downloaded for you. "
            "Get codeflowbench_comp_test.json from https://github.com/Rise-1210/codeflow, and "
            "name it with --data."
        )

    def build(problem: Problem, task: Task) -> Task:
        return with_chain(task, _sound(comp_chain(problem)))

    return _suite("codeflow-comp", expanded(options.data), build)


def _sound(chain: Chain) -> Chain:
    if fault := fault_of(chain):
        raise Unusable(fault)
    return chain


def _suite(name: str, path: Path, build: Callable[[Problem, Task], Task]) -> Suite:
    tasks, left_out = [], {}
    for task_id, problem in _problems(path, name):
        try:
            tasks.append(build(problem, Task(id=task_id, steps=(), limits=_LIMITS)))
        except Unusable as reason:
            left_out[task_id] = str(reason)
    if not tasks:
        task_id, why = next(iter(left_out.items()))
        raise InputError(
            f"{path}: no problem can be used as {name}. In {task_id}, {why}. "
            "Check --data and the suite."
        )
    unchecked = sum(not task.reference for task in tasks)
    note = f"Problems with no reference, so that nothing shows they can be passed: {unchecked}."
    return Suite(
        name=name,
        tasks=tuple(tasks),
        screen=True,
        left_out=left_out,
        unusable=tuple(left_out),
        notes=(note,) if unchecked else (),
    )


def _problems(path: Path, suite: str) -> Iterator[tuple[str, Problem]]:
    """Ids are not unique in the published file, so a repeat gets `#2`."""
    seen: Counter[str] = Counter()
    for row in read_rows(path):
        try:
            problem = msgspec.convert(row.fields, Problem, strict=False)
        except msgspec.ValidationError as error:
            raise no_task(row.where, suite, error) from None
        name = str(problem.task_id if problem.id in (None, "") else problem.id)
        if not name:
            raise InputError(f"{row.where}: the problem has no `problem-id`. Give it one.")
        seen[name] += 1
        yield name if seen[name] == 1 else f"{name}#{seen[name]}", problem
