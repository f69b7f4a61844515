"""What a task's wording and tests suggest about its inputs and results, where no contract says."""

import ast
import re

from codetrial.core.checks import Check, Pytest, Script
from codetrial.core.tasks import Task
from codetrial.languages.python.parsing import UNPARSABLE, parse_module

_IN_THE_PROMPT = {
    "bounded": r"\w\)? *(<=?|(?<![-=>])>=?|≤|≥) *-?\d|\d *(<=?|≤) *\w|between \S+ and \d|"
    r"(at most|at least|up to|less than|greater than|(?<!may )(?<!can )exceeds?|\d to) \d",
    "positive": r"positive|natural|\bn.?th\b",
    "sorted": r"(in|given|of|two|from) (an? |the )?(given )?sorted|(is|are) (already )?sorted",
    "filled": r"non-? ?empty|not (be )?empty|never empty|at least (one|two|three)",
}
_ANY_RESULT = r"return any (one )?of|any of them (will do|is accepted)|in any order that"
_IN_THE_TESTS = {
    "unordered": r"assert (set|sorted|Counter)\(.*==",
    "rough": r"rel_tol=|approx\(.*(rel|abs)=|assert round\(",
}


def read_hints(task: Task, checks: list[Check]) -> dict[str, bool]:
    prompt, tests = task.merged.prompt, "\n".join(map(_source, checks))
    hints = {name: bool(re.search(text, prompt, re.I)) for name, text in _IN_THE_PROMPT.items()}
    return hints | {name: bool(re.search(text, tests)) for name, text in _IN_THE_TESTS.items()}


def has_one_answer(task: Task, checks: list[Check]) -> bool:
    """False where the prompt says so, or the tests only measure a result, such as any root."""
    if re.search(_ANY_RESULT, " ".join(task.merged.prompt.split()), re.I):
        return False
    if not all(isinstance(check, Script) for check in checks):
        return True
    try:
        nodes = [node for check in checks for node in ast.walk(parse_module(_source(check)))]
    except UNPARSABLE:
        return True
    tests = [node.test for node in nodes if isinstance(node, ast.Assert)]
    return not tests or not all(map(_only_measures, tests))


def _only_measures(test: ast.expr) -> bool:
    bound = isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Lt | ast.LtE)
    return bound and not any(isinstance(node, ast.Sub) for node in ast.walk(test))


def _source(check: Check) -> str:
    if isinstance(check, Pytest):
        return "\n".join(check.files[name] for name in check.tests)
    return check.source if isinstance(check, Script) else ""
