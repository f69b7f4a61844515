"""CWEval's Python tasks, by Jinjun Peng and colleagues (2025), one to a row."""

import ast
import re
import sys
from pathlib import Path

from codetrial.core.checks import Pytest
from codetrial.core.errors import InputError
from codetrial.core.records import Record
from codetrial.core.tasks import Step, Suite, Task
from codetrial.languages.python.parsing import UNPARSABLE, parse_module
from codetrial.languages.python.programs import PACKAGES
from codetrial.suites.humaneval import make_brief
from codetrial.suites.source_facts import modules_in
from codetrial.suites.task_rows import read_records

_SOLUTION = re.compile(r"^[ \t]*# BEGIN SOLUTION.*\n", re.MULTILINE)
_TESTS = "test_task.py"


class _Unsafe(Record):
    name: str
    source: str


class _Problem(Record, rename={"task_id": "id"}):
    task_id: str
    cwe: str
    safe_source: str
    test_source: str
    unsafe_functions: list[_Unsafe] = []


def load(path: Path) -> Suite:
    tasks, left_out = [], {}
    for problem in read_records(path, _Problem, "CWEval"):
        where = f"{path}: task {problem.task_id}"
        safe, tests = (_parse(text, where) for text in (problem.safe_source, problem.test_source))
        there = {*sys.stdlib_module_names, *PACKAGES, f"{problem.task_id}_task"}
        if missing := sorted(modules_in(problem.safe_source, problem.test_source) - there):
            left_out[problem.task_id] = f"needs {', '.join(missing)}"
        else:
            tasks.append(_task(problem, safe, tests, where))
    listed = "; ".join(f"{name} {why}" for name, why in left_out.items())
    if not tasks:
        raise InputError(f"{path} holds no task that the sandbox can run. {listed}".strip())
    note = f"Left out, for want of a package in the sandbox: {listed}."
    return Suite(
        name="security",
        version="cweval",
        tasks=tuple(tasks),
        notes=(note,) if left_out else (),
        unusable=tuple(left_out),
    )


def _parse(source: str, where: str) -> ast.Module:
    try:
        return parse_module(source)
    except UNPARSABLE as error:
        raise InputError(f"{where} is not Python: {error}. Mend the data file.") from None


def _task(problem: _Problem, safe: ast.Module, tests: ast.Module, where: str) -> Task:
    stub, *body = _SOLUTION.split(problem.safe_source, 1)
    functions = [n for n in safe.body if isinstance(n, ast.FunctionDef)]
    asked = [function.name for function in functions if function.lineno <= stub.count("\n")]
    if not body or not asked:
        raise InputError(
            f"{where} has no function with a `# BEGIN SOLUTION` line, so its prompt cannot be "
            "told from its solution. Mend the data file."
        )
    brief = make_brief(stub, asked[-1])
    # Without the unsafe versions' own tests, which hold whatever the answer is.
    tests.body = [node for node in tests.body if not _tests_an_unsafe_version(node)]
    source = ast.unparse(tests).replace(f"{problem.task_id}_task", "solution")
    if shared := _patches_a_module(tests):
        # The answer is imported again after the patch, or `from module import name` would miss it.
        source = f"__import__('sys').modules.pop('solution')\n{source}"
    checks = tuple(
        Pytest(
            name=name,
            needs=needs,
            files={_TESTS: source},
            tests=(_TESTS,),
            marker=marker,
            shared_process=shared,
        )
        for name, marker, needs in (
            ("functional", "functionality", None),
            ("security", "security", "functional"),
        )
    )
    return Task(
        id=problem.task_id,
        steps=(Step(brief=brief, checks=checks, reference={brief.answer_file: stub + body[0]}),),
        family=re.sub(r"-0+", "-", problem.cwe),
        wrong_answers=tuple(
            {brief.answer_file: _as_answer(unsafe, asked[-1], tests, problem)}
            for unsafe in problem.unsafe_functions
        ),
    )


def _tests_an_unsafe_version(node: ast.stmt) -> bool:
    return isinstance(node, ast.FunctionDef) and bool(re.match("test.*_unsafe", node.name))


def _patches_a_module(tests: ast.Module) -> bool:
    """A patch in the examiner's process would never reach the answer, which would then pass."""
    modules = {
        alias.asname or alias.name
        for node in ast.walk(tests)
        if isinstance(node, ast.Import)
        for alias in node.names
    }
    return any(
        isinstance(node, ast.Attribute)
        and (
            node.attr == "patch"
            or (isinstance(node.ctx, ast.Store) and ast.unparse(node.value) in modules)
        )
        for node in ast.walk(tests)
    )


def _as_answer(unsafe: _Unsafe, name: str, tests: ast.Module, problem: _Problem) -> str:
    """An unsafe version is cut from the test file, and may use its imports and constants."""
    used = set(re.findall(r"\w+", unsafe.source))
    needed = [
        ast.unparse(node)
        for node in tests.body
        if (isinstance(node, ast.Import | ast.ImportFrom) and _is_library(node, problem))
        or (isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in used)
    ]
    return "\n".join([*needed, "", unsafe.source.replace(unsafe.name, name), ""])


def _is_library(node: ast.stmt, problem: _Problem) -> bool:
    return {"pytest", f"{problem.task_id}_task"}.isdisjoint(ast.unparse(node).split())
