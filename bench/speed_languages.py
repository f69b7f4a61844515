"""Each language, beside a script that starts the plain compiler and program for each sample."""

import json
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bench import sides
from bench.comparisons import Comparison
from codetrial.core.tasks import SuiteOptions, Task
from codetrial.languages import go, rust
from codetrial.languages.names import LANGUAGES
from codetrial.suites.registry import load_suite

TASKS = 164
SAMPLES = {"javascript": 5, "c": 5}
"""For each task, where one would take only seconds, and time the command's start."""
CLOSE = 1 / 1.15
NEAR_THE_TARGET = ("javascript", "c")
"""Nearer than a shared machine's speed drifts, so the sides take three turns."""
# The file, the commands and the target.
PLAIN = {
    "javascript": ("a.js", "node a.js", CLOSE),
    "typescript": ("a.ts", "tsc --target esnext a.ts && node a.js", 2),
    "c": ("a.c", "gcc a.c -lm && ./a.out", CLOSE),
    "cpp": ("a.cpp", "g++ -w -std=c++17 a.cpp $LINKED && ./a.out", 2),
    "java": ("Main.java", "javac Main.java && java -ea Main", 2),
    "go": ("a_test.go", "go test -vet=off a_test.go tests_test.go", CLOSE),
    "rust": ("a.rs", "rustc --edition=2021 -Awarnings --test $LINKED a.rs && ./a", CLOSE),
}
BY_CHANCE = ("Go/95", "JavaScript/32")
"""Their verdicts depend on the order of a map, and on Math.random."""
# A console.assert that fails only prints.
PRINTED_FAILURE = b"Assertion failed"


def prepare() -> None:
    """Toolchains come from PATH, and `.ci/toolchains` installs them."""


def compare() -> Iterator[Comparison]:
    for language in PLAIN:
        suite, tasks, answers = _work(language)
        rows = [{"task_id": t.id, "solution": a} for t, a in zip(tasks, answers, strict=True)]
        # Each side fills its caches on one sample, which is not timed.
        _ours(suite, language, rows[:1])
        _plain(tasks[0], answers[0])
        turns = 3 if language in NEAR_THE_TARGET else 1
        pairs = [_pair(language, suite, tasks, answers, rows) for _ in range(turns)]
        middle = sorted(pairs, key=lambda pair: pair.peer_seconds / pair.seconds)[turns // 2]
        yield next((pair for pair in pairs if not pair.agree), middle)


def _pair(
    language: str, suite: str, tasks: list[Task], answers: list[str], rows: list[dict[str, str]]
) -> Comparison:
    began, before = time.perf_counter(), _cpu_seconds()
    with ThreadPoolExecutor(int(sides.WORKERS)) as threads:
        expected = list(threads.map(_plain, tasks, answers))
    peer_seconds, between = time.perf_counter() - began, _cpu_seconds()
    ours = _ours(suite, language, rows)
    cpu_ratio = (between - before) / (_cpu_seconds() - between)
    verdicts = zip(tasks, ours.verdicts.values(), expected, strict=True)
    differing = [t.id for t, got, wanted in verdicts if got != wanted and t.id not in BY_CHANCE]
    return Comparison(
        f"{len(rows)} {LANGUAGES[language].title} samples",
        PLAIN[language][1].split()[0],
        peer_seconds,
        ours.measured.seconds,
        PLAIN[language][2],
        agree=not differing,
        note=f"{', '.join(differing) or 'none'} differ; {cpu_ratio:.2f}x in CPU time",
    )


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _work(language: str) -> tuple[str, list[Task], list[str]]:
    """HumanEvalPack's references, where it has the language."""
    public = "multipl-e" if language == "typescript" else "humanevalpack"
    suite = _c_suite() if language == "c" else public
    tasks = list(load_suite(suite, SuiteOptions(language=language)).tasks)
    # The plain tsc takes seconds for each.
    tasks = tasks[: TASKS // 4 if language == "typescript" else TASKS]
    tasks *= SAMPLES.get(language, 1)
    # MultiPL-E has no references. What costs is the compiler, and not whether the tests pass.
    answers = [
        task.reference.get(task.brief.answer_file) or f"{task.brief.stub}  return null;\n}}\n"
        for task in tasks
    ]
    # No two alike, or we would run only one of them.
    return suite, tasks, [f"{answer}\n// {number}\n" for number, answer in enumerate(answers)]


def _c_suite() -> str:
    """No public suite here is in C."""
    suite = Path(tempfile.mkdtemp())
    for number in range(TASKS):
        files = {
            "task.toml": 'language = "c"',
            "prompt.md": f"Add {number} to the length.",
            "reference.c": "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n"
            f"int add(const char *text) {{ return strlen(text) + {number}; }}\n",
            "test_hidden.c": "#include <assert.h>\n"
            f'int main(void) {{ assert(add("ab") == {number + 2}); }}\n',
        }
        (suite / f"add-{number}").mkdir()
        for name, text in files.items():
            (suite / f"add-{number}" / name).write_text(text)
    return str(suite)


def _ours(suite: str, language: str, rows: list[dict[str, str]]) -> sides.Side:
    samples = sides.write_samples(rows)
    out = samples.with_name("out.jsonl")
    flags = ("--suite", suite, "--language", language, "--workers", sides.WORKERS, "--no-cache")
    measured = sides.ours("score", samples, *flags, "--out", out)
    passed = [json.loads(line)["passed"] for line in out.read_text().splitlines()]
    return sides.Side(measured, {str(number): each for number, each in enumerate(passed)})


def _plain(task: Task, answer: str) -> bool:
    """As the suites' own harnesses do, with Go's and Rust's libraries built beforehand."""
    language, (check,) = task.brief.language, task.steps[0].checks
    file, commands, _ = PLAIN[language]
    files, linked = {file: f"{answer}\n{check.source}"}, []
    if language == "cpp":
        headers = "".join(f"#include <{name}>\n" for name in check.prelude if name != "std::")
        files[file] = f"{headers}using namespace std;\n{files[file]}"
        linked = ["-lcrypto"] * ("openssl" in check.libraries)
    elif language == "java":
        imports = "".join(re.findall(r"import .*?;", files[file]))
        files[file] = imports + re.sub(r"import .*?;", "", files[file])
    elif language == "go":
        files = {file: answer, "tests_test.go": check.source}
        files = {name: go.with_prelude(text, check.prelude, set()) for name, text in files.items()}
    elif language == "rust":
        linked = list(rust.externs(check.libraries))
    variables = {"LINKED": " ".join(linked), "GO111MODULE": "off", "GOPATH": "/usr/share/gocode"}
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text)
        done = subprocess.run(
            commands, shell=True, cwd=folder, env=os.environ | variables, capture_output=True
        )
    return done.returncode == 0 and PRINTED_FAILURE not in done.stderr
