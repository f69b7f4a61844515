import dataclasses
import tomllib

import pytest
from model_server import ModelServer
from repository_support import (
    CODE,
    FIXED,
    NEW_TESTS,
    PROJECT,
    TESTS,
    as_files,
    commit,
    finished_run,
    git,
)

from codetrial.builders.history.commits import Change, History
from codetrial.builders.history.runs import _Bench, _first_that_works, _sort_tests
from codetrial.builders.history.statements import statement_for
from codetrial.core.limits import Limits
from codetrial.graders.repository.runs import Event
from codetrial.repositories.origins import read_folder
from codetrial.repositories.sources import files_of
from codetrial.suites.folder import load_folder

VERSION_TEST = """
def test_installed():
    import importlib.metadata, subprocess
    assert importlib.metadata.version("calc") == "1.0"
    assert subprocess.run(["calc"], capture_output=True).stdout == b"hello\\n"
"""


def test_a_history_becomes_a_verified_suite_and_the_checkout_is_left_alone(
    cli, tmp_path, monkeypatch
):
    clone = tmp_path / "clone"
    start = {
        "pyproject.toml": PROJECT["pyproject.toml"] + '[project.scripts]\ncalc = "calc.cli:main"\n',
        "src/calc/cli.py": "def main():\n    print('hello')\n",
        "tests/test_other.py": VERSION_TEST,
    }
    commit(clone, "Start", PROJECT | start)
    message = "Make add add\n\nSigned-off-by: A <a@example.invalid>"
    fix = commit(clone, message, {CODE: FIXED, TESTS: NEW_TESTS}, "2024-06-01T12:00:00Z")
    commit(clone, "Tidy", {CODE: FIXED + "\n", TESTS: NEW_TESTS + "\n"})
    commit(clone, "Explain", {"README.md": "Adds."})
    (clone / CODE).write_text("work in progress")
    state = [read_folder(folder) for folder in (clone, clone / ".git")]

    flags = ("--from", "history", "--output", "suite", "--memory", "5000", "--json")
    built = cli("suite", "build", clone, *flags).json
    name = f"2024-06-01-{fix[:10]}"
    assert [task["id"] for task in built["kept"]] == [name], built
    assert [each["reason"] for each in built["dropped"]] == [
        "it changes no test",
        "no test fails before it and passes after",
        "there is no commit before it",
    ]
    assert state == [read_folder(folder) for folder in (clone, clone / ".git")]
    settings = tomllib.loads((tmp_path / "suite" / name / "task.toml").read_text())
    assert settings["to_fix"] == [f"{TESTS}::test_add"]
    assert settings["to_keep"] == [f"{TESTS}::test_double", "tests/test_other.py::test_installed"]
    assert settings["memory"] == 5000
    assert all("==" in package for package in settings["packages"])

    # The suite stands alone: it needs neither the clone nor the cache that it was built with.
    clone.rename(tmp_path / "elsewhere")
    monkeypatch.setenv("CODETRIAL_CACHE", str(tmp_path / "cache"))
    (task,) = cli("suite", "export", "suite", "--json").json["tasks"]
    assert (task["prompt"], "+    return a + b" in task["reference"]) == ("Make add add", True)

    files = files_of(load_folder(tmp_path / "suite").tasks[0].brief.source)
    assert files.items() >= as_files(PROJECT | start).items()


def test_a_test_that_wavers_before_or_after_the_commit_is_left_out():
    outcomes = {
        "fixed": ("1111", "0000"),
        "kept": ("1111", "1111"),
        "fails once after": ("1101", "0000"),
        "fails first": ("0111", "1111"),
        "passes once before": ("1111", "0001"),
        "never passes": ("0000", "0000"),
    }
    counts = [0, 0]

    class Scripted(_Bench):
        def _run(self, files, seconds, *, fixed):
            side, tests = int(not fixed), {}
            for name, runs in outcomes.items():
                status = "passed" if runs[side][counts[side]] == "1" else "failed"
                tests[f"{TESTS}::{name}"] = Event(event="test", status=status)
            counts[side] += 1
            return finished_run(tests)

    bench = Scripted(Change(as_files(PROJECT), {}, {}), None, None, Limits())
    *lists, _ = _sort_tests(bench, [], bench.after([]))
    assert [[name.partition("::")[2] for name in names] for names in lists] == [
        ["fixed"],
        ["kept"],
        ["fails first", "fails once after", "passes once before"],
    ]


def test_tests_that_sleep_are_not_taken_to_hang_before_the_commit():
    class Limit(_Bench):
        def _run(self, files, seconds, *, fixed):
            return seconds

    after = dataclasses.replace(finished_run({}), waited_seconds=40)
    assert Limit(None, None, None, Limits()).before([], after) > 2 * 40


def test_a_project_in_a_larger_repository_is_read_alone_and_its_settings_go_with_its_tests(
    tmp_path,
):
    commit(tmp_path, "Start", {f"lib/{name}": text for name, text in PROJECT.items()})
    commit(tmp_path, "Elsewhere", {"other/test_x.py": ""})
    marked = PROJECT["pyproject.toml"] + "[tool.pytest.ini_options]\nmarkers = ['slow']\n"
    texts = {CODE: FIXED, TESTS: NEW_TESTS, "pyproject.toml": marked}
    commit(tmp_path, "Fix", {f"lib/{name}": text for name, text in texts.items()})
    history = History.at(str(tmp_path / "lib"))
    newest, _ = history.commits()
    change = history.change(newest)
    assert (list(change.code), list(change.tests)) == ([CODE], ["pyproject.toml", TESTS])


def test_data_that_only_the_tests_read_goes_with_them(tmp_path):
    commit(tmp_path, "Start", PROJECT)
    data = ["Tests/aid.py", "cases/one.json", "sums.csv", "testdata/a.txt"]
    texts = {
        CODE: FIXED + "TABLE = 'table.csv'\n",
        TESTS: NEW_TESTS + "FILES = 'cases/*.json', 'sums.csv', 'table.csv'\n",
    }
    commit(tmp_path, "Fix", texts | dict.fromkeys([*data, "src/calc/table.csv"], "1"))
    history = History.at(str(tmp_path))
    change = history.change(history.commits()[0])
    assert (list(change.code), list(change.tests)) == ([CODE, "src/calc/table.csv"], [*data, TESTS])


def test_changed_data_that_only_the_tests_read_goes_with_them_but_what_is_shipped_does_not(
    tmp_path,
):
    data, shipped = (
        ["cases/gone.json", "cases/one.json"],
        ["docs/a.txt", "run.sh", "src/calc/a.html"],
    )
    old = dict.fromkeys([*data, *shipped], "1") | {"run.sh": "#!/bin/sh\n"}
    commit(tmp_path, "Start", PROJECT | old)
    (tmp_path / data[0]).unlink()
    texts = {name: old[name] + "2" for name in (data[1], *shipped)}
    names = "FILES = 'cases/*.json', 'a.txt', 'run.sh', 'a.html'\n"
    commit(tmp_path, "Fix", texts | {TESTS: NEW_TESTS + names})
    history = History.at(str(tmp_path))
    change = history.change(history.commits()[0])
    assert (list(change.code), list(change.tests)) == (shipped, [*data, TESTS])


def test_the_statement_gives_each_new_name_that_the_tests_need():
    before = {CODE: "", "a.py": "class Sum:\n    def __init__(self): ...\n"}
    after = {
        CODE: "from .a import Sum, other\nfrom os import sep\n",
        "a.py": "MOST = 9\nclass Sum:\n    exact: bool\n    def __init__(self, at): ...\n",
    }
    tests = {TESTS: "assert calc.Sum(at=a.MOST).exact and sep\n"}
    statement = statement_for("Fix", Change(*map(as_files, (before, tests, after))), None)
    assert statement.splitlines()[4:] == [
        f"- `Sum` in {CODE}",
        "- `MOST` in a.py",
        "- `Sum.exact` in a.py",
        "- `Sum.__init__(self, at)` in a.py",
    ]


@pytest.mark.parametrize(
    ("fault", "chosen"), [("ModuleNotFoundError: yaml", "wider"), ("AssertionError", "usual")]
)
def test_optional_packages_are_tried_only_for_a_test_that_lacks_a_module(fault, chosen):
    class Scripted(_Bench):
        def _run(self, files, seconds, *, fixed):
            tests = {f"{TESTS}::a": Event(event="test", status="passed")}
            if self.sandbox == "usual":
                tests[f"{TESTS}::b"] = Event(event="test", status="failed", text=fault)
            return finished_run(tests)

    change = Change(as_files(PROJECT), {}, {})
    benches = ([Scripted(change, None, name, Limits())] for name in ("usual", "wider"))
    assert _first_that_works(*benches, [])[0].sandbox == chosen


@pytest.mark.parametrize(
    ("reply", "begins"),
    [
        ("<think>Hm.</think>Nothing can be cubed.", "Nothing can be cubed."),
        ("Write `return number * number * number * scale`.", "Add cube"),
        ("", "Add cube"),
    ],
    ids=["used", "gives the fix away", "empty"],
)
def test_a_model_rewrites_the_statement_and_new_names_are_given(reply, begins):
    code = FIXED + "def cube(number, scale=7):\n    return number * number * number * scale\n"
    change = Change(as_files(PROJECT), as_files({TESTS: "calc.cube(2)\n"}), as_files({CODE: code}))
    statement = statement_for("Add cube", change, lambda prompt: reply)
    assert statement == f"{begins}\n\nDefine these:\n\n- `cube(number, scale=...)` in {CODE}"


def test_a_folder_without_commits_is_refused(cli, tmp_path):
    (folder := tmp_path / "empty").mkdir()
    git(folder, "init", "-q")
    done = cli("suite", "build", folder, "--from", "history", "--output", "suite")
    assert (done.status, "has no commit to read" in done.err) == (2, True)


@pytest.mark.thorough
def test_a_real_flaky_test_is_dropped_and_a_model_writes_the_statement(cli, tmp_path):
    # Some of so many are all but sure to pass once, and none to pass every time.
    flaky = "".join(f"def test_luck_{n}():\n    assert random.random() < 0.05\n" for n in range(40))
    commit(tmp_path / "clone", "Start", PROJECT)
    commit(tmp_path / "clone", "wip", {CODE: FIXED, TESTS: f"import random\n{NEW_TESTS}{flaky}"})
    build = ("suite", "build", "clone", "--from", "history", "--output", "suite", "--json")
    with ModelServer(lambda call: "Adding subtracts.") as server:
        (kept,) = cli(*build, "--model", "openai/any", "--base-url", server.url).json["kept"]
    text = (tmp_path / "suite" / kept["id"] / "task.toml").read_text()
    assert "Left out as flaky" in text
    assert tomllib.loads(text)["to_fix"] == [f"{TESTS}::test_add"]
    assert (tmp_path / "suite" / kept["id"] / "prompt.md").read_text() == "Adding subtracts.\n"
    assert cli(*build).json["kept"] == []
