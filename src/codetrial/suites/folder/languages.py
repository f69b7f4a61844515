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
from codetrial.suites.folder.files import TaskSettings, entries_of, read_settings

_ONLY_FOR_PYTHON = ("constraints", "contract", "packages", "python")
_SCORES = {"test_examples": "examples", "test_security": "security"}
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
    suffix, entries = LANGUAGES[settings.language].suffix, entries_of(folder)
    later = {int(n[1]): path for path in entries if (n := re.fullmatch(r"step-(\d+)", path.name))}
    if sorted(later) != list(range(2, len(later) + 2)):
        raise InputError(
            f"{folder}: the later steps must be step-2, step-3 and so on, with no gap."
        )
    folders = [folder, *(later[number] for number in sorted(later))]
    secured = any((each / f"test_security{suffix}").is_file() for each in folders)
    steps = [_step(each, settings, "functional" if secured else "tests") for each in folders]
    wrong = [p for p in entries if re.fullmatch("wrong(_.*)?", p.stem) and p.suffix == suffix]
    return replace(
        settings.task(folder, steps),
        environment=Environment(language=settings.language),
        wrong_answers=tuple({steps[0].brief.answer_file: read_text(path)} for path in wrong),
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
    """`hidden` names the score of the ordinary hidden tests."""
    naming = LANGUAGES[settings.language]
    for name in ("prompt.md", f"reference{naming.suffix}"):
        if not (folder / name).is_file():
            raise InputError(
                f"{folder} has no {name}. docs/languages.md describes a task's folder."
            )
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
    name = _SCORES.get(path.stem, hidden)
    if constraint := re.fullmatch(r"test_constraint_(.+)", path.stem):
        name = f"constraint:{constraint[1].replace('_', '-')}"
    return Harness(
        name=name,
        needs={hidden: "examples", "security": hidden}.get(name),
        language=language,
        source=source,
        takes=tuple(name for name in offered if name in used),
        libraries=settings.libraries,
    )
