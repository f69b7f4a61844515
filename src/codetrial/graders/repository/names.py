"""Finds the tests that a name in a task's lists stands for."""

import re
from collections import defaultdict
from collections.abc import Iterable

from codetrial.core.checks import Repository
from codetrial.graders.repository.runs import Event


def find_tests(check: Repository, tests: Iterable[Event]) -> dict[str, list[Event]]:
    """A name that was cut short, or is a docstring, may stand for several."""
    exact, loose = defaultdict(list), defaultdict(list)
    for test in tests:
        names = {test.name, *test.aliases}
        if check.names_from_log and check.runner == "pytest":
            names.add(logged := _as_logged(test.name, check.renames))
            loose[_without_folders(logged)].append(test)
        for name in names:
            exact[name].append(test)
    wanted = (*check.to_fix, *check.to_keep)
    return {name: exact.get(name) or loose.get(_without_folders(name), []) for name in wanted}


def _as_logged(name: str, renames: dict[str, str]) -> str:
    for ours, theirs in renames.items():
        name = name.replace(ours, theirs)
    return (name.split() or [""])[0]


def _without_folders(name: str) -> str:
    """A parameter that is an absolute path depends on where the tests once ran."""
    return re.sub(r"\[/.*/", "[/", name, count=1)
