"""A task's folder for a function in any language but Python, as docs/languages.md describes it."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from codetrial.core.checks import Harness
from codetrial.core.environments import Environment
from codetrial.core.errors import InputError
from codetrial.core.tasks import Brief, Step, Task
from codetrial.core.text import read_text
from codetrial.languages import toolchains
from codetrial.languages.declarations import names
from codetrial.languages.lexing import masked, words
from codetrial.languages.names import LANGUAGES, language_named
from codetrial.suites.folder.files import (
    TaskSettings,
    entries_of,
    hidden_score,
    read_settings,
    require_files,
    score_before,
    score_of,
    step_folders,
    wrong_answers,
)

_ONLY_FOR_PYTHON = ("constraints", "contract", "packages", "python")
_SEE = "docs/languages.md describes a task's folder."
_MAIN = (r"\bint\s+main\s*\(", "an `int main`")
_STARTS = {
    "c": _MAIN,
    "cpp": _MAIN,
    "java": (r"\bstatic\b[\w\s]*\bvoid\s+main\s*\(", "a class with a `static void main`"),
    "go": (r"\bfunc\s+Test(?![a-z]|Main\b)\w*\s*\(", "a `func TestName(t *testing.T)`"),
    "rust": (r"#\[test\]|\bfn\s+main\s*\(", "a #[test] function, or an `fn main`"),
}
_FRAMEWORKS = re.compile(r"""["'](?:node:test|mocha|vitest|@jest/globals)["']|import org\.junit""")


class _Settings(TaskSettings):
    language: str = ""
    entry_points: tuple[str, ...] = ()
    libraries: tuple[str, ...] = ()
    integrity: str = "shared"


def load_task(folder: Path, table: Mapping[str, Any]) -> Task:
    settings = _settings(folder / "task.toml", table)
    naming, folders = LANGUAGES[settings.language], [folder, *step_folders(folder, first=2)]
    hidden = hidden_score(folders, naming.suffix)
    return replace(
        settings.task(folder, [_step(each, settings, hidden) for each in folders]),
        environment=Environment(language=settings.language),
        wrong_answers=wrong_answers(folder, naming.answer_file),
    )


def _settings(path: Path, table: Mapping[str, Any]) -> _Settings:
    if found := [name for name in _ONLY_FOR_PYTHON if name in table]:
        raise InputError(f"{path}: `{found[0]}` is only for Python tasks. Remove it.")
    settings = read_settings(path, _Settings, table)
    language = language_named(settings.language)
    if language is None or language == "python":
        known = ", ".join(LANGUAGES)
        raise InputError(
            f"{path}: there is no language {settings.language!r}. Choose from: {known}."
        )
    if settings.integrity != "shared":
        raise InputError(
            f"{path}: only Python tests can run apart from the answer. Remove `integrity`."
        )
    offered = toolchains.module(language).LIBRARIES
    if unknown := [name for name in settings.libraries if name not in offered]:
        choice = f"Choose from: {', '.join(offered)}." if offered else "Remove `libraries`."
        raise InputError(f"{path}: there is no library {unknown[0]!r} for {language}. {choice}")
    return replace(settings, language=language)


def _step(folder: Path, settings: _Settings, hidden: str) -> Step:
    naming = LANGUAGES[settings.language]
    require_files(folder, ("prompt.md", f"reference{naming.suffix}"), _SEE)
    reference = read_text(folder / f"reference{naming.suffix}")
    files = [p for p in entries_of(folder) if p.suffix == naming.suffix and _is_test(p.stem)]
    checks = [_check(path, reference, settings, hidden) for path in files]
    checks.sort(key=lambda check: (check.name != "examples", check.name != hidden))
    if all(check.name == "examples" for check in checks):
        raise InputError(f"{folder} has no hidden tests. Add a test_hidden{naming.suffix}.")
    start = folder / f"start{naming.suffix}"
    examples = tuple(check for check in checks if check.name == "examples")
    prompt = [read_text(folder / "prompt.md").strip()]
    prompt += [
        f"It should pass these example tests:\n\n````{settings.language}\n{c.source.strip()}\n````"
        for c in examples
    ]
    brief = Brief(
        prompt="\n\n".join(prompt),
        language=settings.language,
        files={naming.answer_file: read_text(start)} if start.is_file() else {},
        answer_file=naming.answer_file,
        entry_points=settings.entry_points
        or tuple(dict.fromkeys(name for check in checks for name in check.takes)),
        examples=examples,
    )
    return Step(brief=brief, checks=tuple(checks), reference={naming.answer_file: reference})


def _is_test(stem: str) -> bool:
    return stem.startswith("test_") or stem.endswith(("_test", ".test"))


def _check(path: Path, reference: str, settings: _Settings, hidden: str) -> Harness:
    """Tests that could never run, or never fail, are refused before an answer is paid for."""
    language, source = settings.language, read_text(path)
    if _FRAMEWORKS.search(source):
        raise InputError(f"{path}: test frameworks are not run. Write plain assertions.")
    start, needed = _STARTS.get(language, (r"\S", "an assertion"))
    if not re.search(start, masked(source, language)):
        raise InputError(f"{path} has nothing to run. It needs {needed}.")
    own = set() if "./solution" in source else set(names(source, language))
    used = words(source, language) - own - {"main"}
    if language in ("javascript", "typescript"):
        used -= set(re.findall(r"([\w$]+)\s*=\s*require\(\s*[\"'](?!\./)", reference))
    offered = dict.fromkeys([*settings.entry_points, *names(reference, language)])
    name = score_of(path, hidden)
    return Harness(
        name=name,
        needs=score_before(name, hidden),
        language=language,
        source=source,
        takes=tuple(name for name in offered if name in used),
        libraries=settings.libraries,
    )
