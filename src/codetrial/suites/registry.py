"""Finds a suite by its name or folder."""

from pathlib import Path

from msgspec.structs import replace

from codetrial.core.errors import InputError
from codetrial.core.folders import expanded
from codetrial.core.plugins import Registry
from codetrial.core.tasks import Suite, SuiteOptions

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
