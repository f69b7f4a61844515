import json

import pytest
from support import shared_data

from codetrial.core.tasks import SuiteOptions
from codetrial.graders.expected import results_of
from codetrial.suites.registry import load_suite


@pytest.fixture
def rows():
    lines = shared_data("quixbugs/quixbugs.jsonl").read_text().splitlines()
    return {row["name"]: row for row in map(json.loads, lines)}


def test_every_reference_passes_and_every_bug_is_caught(cli, rows):
    fixed = cli("run", "quixbugs", "--model", "reference", "--json").result
    assert (fixed["tasks"], fixed["failures"], fixed["errors"]) == (31, {}, 0)
    buggy = cli("run", "quixbugs", "--model", "noop", "--timeout", 0.3, "--json").result
    assert sum(buggy["failures"].values()) == 31


@pytest.mark.parametrize("name", ["flatten", "kheapsort", "hanoi", "knapsack"])
def test_expected_results_are_the_published_ones(sandbox, rows, name):
    (task,) = (each for each in load_suite("quixbugs", SuiteOptions()).tasks if each.id == name)
    (check,) = task.steps[0].checks
    results, _ = results_of(check, json.loads(check.inputs), sandbox)
    published = [want for given, want in rows[name]["testcases"] if given[0] != 6_404_180]
    assert json.loads(json.dumps(results)) == published


def test_a_square_root_may_be_off_by_its_last_argument(cli, rows, tmp_path):
    answers = ["def sqrt(x, e): return x ** 0.5", "def sqrt(x, e): return x ** 0.5 + 3 * e"]
    lines = (json.dumps({"task_id": "sqrt", "solution": each}) for each in answers)
    (tmp_path / "s.jsonl").write_text("\n".join(lines))
    cli("score", "s.jsonl", "--suite", "quixbugs", "--out", "out.jsonl")
    written = (tmp_path / "out.jsonl").read_text().splitlines()
    assert [json.loads(line)["passed"] for line in written] == [True, False]


def test_a_clone_gives_the_same_tasks_as_the_packed_file(rows, tmp_path):
    for name, row in rows.items():
        files = {
            f"json_testcases/{name}.json": "\n".join(map(json.dumps, row["testcases"])),
            f"python_programs/{name}.py": row["buggy_python"],
            f"correct_python_programs/{name}.py": row["correct_python"],
        }
        for path, text in files.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text)
    cloned = load_suite("quixbugs", SuiteOptions(data=str(tmp_path)))
    assert cloned == load_suite("quixbugs", SuiteOptions())


def test_without_the_data_the_message_says_how_to_get_it(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("CODETRIAL_DATA", str(tmp_path))
    done = cli("run", "quixbugs", "--model", "noop")
    assert done.status == 2
    assert "git clone" in done.err
