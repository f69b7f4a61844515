"""Finds a suite by its name or folder, and a task by any spelling of its id."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.plugins import Registry
from codetrial.core.tasks import Suite, SuiteOptions, Task
from codetrial.languages.names import LANGUAGES

_BUILT_IN = Path(__file__).with_name("builtin")
_OURS = {
    "reliability": ("registry:load_reliability", "model-written tasks: does the code hold up?"),
    "security": ("registry:load_security", "model-written tasks: is code that works secure?"),
    "humaneval": ("humaneval:load", "164 functions from docstrings"),
    "humaneval+": ("evalplus:load_humaneval", "HumanEval, with 80 times the inputs"),
    "mbpp": ("mbpp:load", "entry-level problems: the test split has 500"),
    "mbpp+": ("evalplus:load_mbpp", "378 MBPP problems, with 35 times the inputs"),
    "quixbugs": ("quixbugs:load", "31 small algorithms, each with a bug in one line"),
    "recode": ("recode:load", "HumanEval with changed prompts: does the verdict change?"),
    "humanevalpack": ("humanevalpack:load", "HumanEval in six languages: write it, or fix its bug"),
    "multipl-e": ("multipl_e:load", "HumanEval, translated into six languages"),
    "apps": ("apps:load", "contest problems, most on standard input"),
    "bigcodebench": ("bigcodebench:load", "1,140 tasks that call real libraries"),
    "codeflow-repo": ("codeflow:load_repo", "chains of functions from GitHub projects"),
    "codeflow-comp": ("codeflow:load_comp", "contest programs, written function by function"),
    "swebench": ("swebench:load", "real issues, resolved by changing a repository"),
}
SUITES = Registry(
    "codetrial.suites", {name: f"codetrial.suites.{at}" for name, (at, _) in _OURS.items()}
)
"""Each is a function from SuiteOptions to a Suite."""


def describe_suites() -> dict[str, str]:
    return {name: _OURS[name][1] if name in _OURS else "from a plugin" for name in SUITES.names()}


def load_suite(name: str, options: SuiteOptions) -> Suite:
    """A name wins over a folder of that name, which can be written as ./name."""
    if load := SUITES.find(name):
        suite: Suite = load(options)
    elif (folder := expanded(name)).is_dir():
        suite = _load_folder(folder, options)
    else:
        from difflib import get_close_matches

        near = get_close_matches(name.lower(), SUITES.names(), 1)
        fix = f"Did you mean {near[0]}?" if near else "`codetrial suite list` shows the suites."
        raise InputError(f"there is no suite or folder {name!r}. {fix}")
    _require_distinct_ids(suite)
    languages = {task.brief.language for task in suite.tasks}
    if options.language and options.language not in languages:
        has = ", ".join(sorted(languages))
        raise InputError(f"{name} has no {options.language} tasks, only {has}. Drop --language.")
    if options.language and len(languages) > 1:
        tasks = tuple(task for task in suite.tasks if task.brief.language == options.language)
        return replace(suite, tasks=tasks)
    return suite


def _require_distinct_ids(suite: Suite) -> None:
    """A sample for one of two namesakes would be graded by the other's tests."""
    seen: set[str] = set()
    for task in (*suite.tasks, *suite.others, *suite.variants):
        if task.id in seen:
            raise InputError(f"{suite.name} has two tasks with the id {task.id!r}. Rename one.")
        seen.add(task.id)


def load_reliability(options: SuiteOptions) -> Suite:
    return _load_folder(_BUILT_IN / "reliability", options)


def load_security(options: SuiteOptions) -> Suite:
    if options.variant:
        raise InputError("security has no variants. --data FILE loads CWEval's tasks instead.")
    if not options.data:
        return _load_folder(_BUILT_IN / "security", options)
    from codetrial.suites import cweval

    return cweval.load(expanded(options.data))


def _load_folder(folder: Path, options: SuiteOptions) -> Suite:
    from codetrial.suites.folder import load_folder

    if options.data or options.variant:
        raise InputError(f"{folder.name} is a folder of tasks, so it takes no --data or --variant.")
    return load_folder(folder)


class TaskFinder:
    """`HumanEval/0`, `HumanEval_0` and `0` all name one task."""

    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        tasks = (*suite.tasks, *suite.others, *suite.variants)
        self._exact = {task.id: task for task in tasks}
        self._loose: dict[str, Task | None] = {}
        for task in tasks:
            for spelling in self._spellings(task.id):
                self._loose[spelling] = None if spelling in self._loose else task

    def find(self, name: str) -> Task | None:
        return self._exact.get(name) or self._loose.get(_plain(name))

    def require(self, name: str, where: str = "") -> Task:
        if task := self.find(name):
            return task
        if name in self._suite.unusable:
            why = self._suite.left_out.get(name) or " ".join(self._suite.notes)
            raise InputError(f"{where}task {name!r} cannot run here. {why[:1].upper()}{why[1:]}")
        meant = [task for task in self._exact.values() if _plain(name) in self._spellings(task.id)]
        if len({task.brief.language for task in meant}) > 1:
            raise InputError(
                f"{where}{self._suite.name} has a task {name[:80]!r} in several languages. "
                f"Add --language, or write the id as {meant[0].id}."
            )
        some = ", ".join(list(self._exact)[:2])
        raise InputError(
            f"{where}task {name[:80]!r} is not in suite {self._suite.name!r}, whose ids are like "
            f"{some}. Correct the id, or choose the suite and version (--variant or --data) "
            "that it is from."
        )

    def _spellings(self, task_id: str) -> Iterable[str]:
        number = task_id.rpartition("/")[2]
        named = [f"{self._suite.name.rstrip('+')}/{number}"] if task_id.isdigit() else []
        short = number.isdigit() or task_id.partition("/")[0] in LANGUAGES
        return {_plain(text) for text in (task_id, *([number] if short else []), *named)}


def _plain(name: str) -> str:
    return re.sub(r"[/_]", "/", name.lower())


def select_tasks(
    suites: Sequence[Suite], names: Sequence[str], limit: int | None
) -> list[list[Task]]:
    """For each suite. A name must be in at least one of them."""
    if not names:
        return [_with_variants(suite, suite.tasks[:limit]) for suite in suites]
    finders = [TaskFinder(suite) for suite in suites]
    for name in names:
        if not any(finder.find(name) for finder in finders):
            finders[0].require(name)
    found = [{task.id: task for name in names if (task := finder.find(name))} for finder in finders]
    chosen = [list(tasks.values())[:limit] for tasks in found]
    return list(map(_with_variants, suites, chosen))


def _with_variants(suite: Suite, tasks: Sequence[Task]) -> list[Task]:
    names = {task.id for task in tasks}
    return [*tasks, *(v for v in suite.variants if v.origin in names and v.id not in names)]
