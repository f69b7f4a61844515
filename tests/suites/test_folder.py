"""People's own suites, through the commands that they would use."""

import pytest
from support import read_rows, write_rows


@pytest.fixture
def task(cli, tmp_path):
    assert cli("suite", "new", "mine").status == 0
    return tmp_path / "mine" / "parse-percent"


def test_a_new_suite_is_sound_and_can_be_exported(cli, task):
    found = cli("suite", "verify", "mine", "--json").json
    assert (found["tasks"], found["reference_passes"], found["noop_fails"]) == (1, 1, 1)
    assert found["mutants"] == found["mutants_killed"] >= 5
    (exported,) = cli("suite", "export", "mine", "--json").json["tasks"]
    assert (exported["id"], exported["steps"]) == ("parse-percent", 1)
    assert exported["reference"] == (task / "reference.py").read_text()
    assert ("test_half" in exported["prompt"], "test_percentages" in exported["prompt"]) == (
        True,
        False,
    )
    assert cli("suite", "new", "mine").status == 2


def test_weak_tests_are_found_out(cli, task):
    (task / "test_hidden.py").write_text("def test_nothing(): pass")
    finished = cli("suite", "verify", "mine")
    assert finished.status == 1
    assert "a wrong answer passes" in finished.out
    assert (
        "survived parse-percent: line 7: `raise PercentError(text)` became `pass`" in finished.out
    )
    (task / "test_examples.py").unlink()
    (task / "start.py").write_text("unchanged = True")
    assert "changes nothing passes" in cli("suite", "verify", "mine", "--mutants", 0).out
    (task / "test_hidden.py").write_text("def test_never(): assert False")
    assert cli("suite", "verify", "mine", "--json").json["reference_passes"] == 0


def test_a_mutant_that_breaks_the_tests_is_killed_as_such_an_answer_would_fail(cli, task):
    (task / "task.toml").unlink()
    (task / "test_examples.py").unlink()
    (task / "reference.py").write_text("def f(n):\n    return n + 1\n")
    (task / "test_hidden.py").write_text(
        "import os, solution\ndef test_it():\n    solution.f(5) == 6 or os._exit(1)\n"
    )
    found = cli("suite", "verify", "mine", "--json").json
    assert found["mutants"] == found["mutants_killed"] > 0


def test_files_as_windows_saves_them_make_the_same_suite(cli, task):
    def version():
        return cli("run", "mine", "--model", "reference", "--json").result["suite_version"]

    clean = version()
    for path in task.iterdir():
        path.write_bytes(path.read_text().replace("\n", "\r\n").encode("utf-16"))
    (task.parent / ".DS_Store").touch()
    assert version() == clean


def test_tests_get_their_data_byte_for_byte_and_their_conftest(cli, task):
    (task / "data").mkdir()
    (task / "data" / "raw.bin").write_bytes(b"\xff\r\n\0")
    (task / "conftest.py").write_text(
        "import pathlib, pytest\n@pytest.fixture\n"
        "def raw(): return (pathlib.Path(__file__).parent / 'data/raw.bin').read_bytes()"
    )
    (task / "test_hidden.py").write_text("def test_it(raw): assert raw == bytes([255, 13, 10, 0])")
    assert cli("run", "mine", "--model", "reference", "--json").result["failures"] == {}


def test_a_package_of_tests_is_run_with_those_in_its_tests_folder(cli, task):
    (task / "tests").mkdir()
    for name, text in {
        "__init__.py": "",
        "helper.py": "WANTED = 5",
        "tests/__init__.py": "",
        "tests/test_more.py": "from ..helper import WANTED\ndef test_more(): assert WANTED == 4",
    }.items():
        (task / name).write_text(text)
    cli("run", "mine", "--model", "reference", "--out", "out.jsonl")
    assert "5 == 4" in read_rows("out.jsonl")[0]["detail"]


@pytest.mark.parametrize(("holds", "advised"), [("True", True), ("False", False)])
def test_verify_says_when_the_tests_need_one_process(cli, task, holds, advised):
    (task / "test_hidden.py").write_text(
        "import inspect, solution\n"
        f"def test_it(): assert inspect.getsource(solution.parse_percent) and {holds}"
    )
    (fault, *_) = cli("suite", "verify", "mine", "--json").json["faults"]
    assert fault["detail"].startswith("the reference fails")
    assert ('integrity = "shared"' in fault["detail"]) == advised


@pytest.mark.parametrize(
    ("file", "content", "cause"),
    [
        ("task.toml", "familly = 'x'", "familly"),
        ("task.toml", "\ntimeout = ", "task.toml:2"),
        ("task.toml", "[constraints]\nbanned_syntax = ['goto']", "goto"),
        ("task.toml", "[constraints]\nsignature = ['f(']", "no signature"),
        ("reference.py", None, "has no reference.py"),
        ("test_hidden.py", None, "no hidden tests"),
        ("test_hidden.py", "\ndef test(:", "test_hidden.py:2"),
        pytest.param("test_hidden.py", "x = " + "-" * 50_000 + "1", "too deeply", id="deep"),
        ("task.toml", "contract = 'assert'", "`contract` is not Python"),
    ],
)
def test_a_bad_task_is_refused_with_its_file(cli, task, file, content, cause):
    (task / file).unlink() if content is None else (task / file).write_text(content)
    finished = cli("run", "mine", "--model", "reference")
    assert finished.status == 2
    assert "parse-percent" in finished.err
    assert cause in finished.err


@pytest.mark.parametrize("target", ["nowhere", "."])
def test_a_link_that_cannot_be_followed_is_refused(cli, task, target):
    (task / "data").symlink_to(target)
    finished = cli("suite", "export", "mine")
    assert (finished.status, "parse-percent/data" in finished.err) == (2, True)


def test_a_name_that_cannot_be_stored_is_refused(cli, task):
    (task / "caf\udce9.txt").touch()
    finished = cli("run", "mine", "--model", "reference")
    assert (finished.status, "is not UTF-8" in finished.err) == (2, True)


def test_two_tasks_cannot_share_an_id(cli, task):
    assert cli("suite", "new", "other").status == 0
    (task.parent / "linked").symlink_to("../other/parse-percent")
    finished = cli("suite", "export", "mine")
    assert (finished.status, "two tasks with the id 'parse-percent'" in finished.err) == (2, True)


def test_looking_right_being_right_and_obeying_are_scored_apart(cli, task, tmp_path):
    with (task / "task.toml").open("a") as file:
        file.write("[constraints]\nbanned_imports = ['re']")
    reference, wrong = ((task / name).read_text() for name in ("reference.py", "wrong.py"))
    codes = (reference, f"import re\n{reference}", wrong, "import re")
    samples = write_rows(
        tmp_path / "s", [{"task_id": task.name, "solution": code} for code in codes]
    )
    result = cli("score", samples, "--suite", "mine", "-k", 1, "--out", "o", "--json").result
    assert [row["passed"] for row in read_rows("o")] == [True, False, False, False]
    family = result["families"]["error-handling"]
    assert {name: value["value"] for name, value in family["metrics"].items()} == {
        "pass@1": 0.25,
        "examples_pass@1": 0.75,
        "tests_pass@1": 0.5,
        "constraints_pass@1": 0.5,
    }
    assert family["failures"] == {"fail": 2, "constraint": 1}
