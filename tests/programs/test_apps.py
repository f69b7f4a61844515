"""APPS in each of its layouts, and the published verdicts."""

import json

import pytest
from support import read_rows, shared_data, write_rows

from codetrial.core.errors import InputError
from codetrial.core.tasks import SuiteOptions
from codetrial.suites import apps

NATIVE = "apps/native-train-examples.jsonl"
MAPCODER = {"GPT4-Turbo-Direct": 10, "ChatGPT-Direct": 6, "GPT4-Turbo-MapCoder-3-5": 17}
# Both answers are right, and take about as long as the limit or longer: see docs/programs.md.
SLOW = {("GPT4-Turbo-MapCoder-3-5", 2064), ("GPT4-Turbo-MapCoder-3-5", 2183)}


def load(**options):
    return apps.load(SuiteOptions(**options))


def scored(cli, tmp_path, rows, *flags):
    samples = write_rows(tmp_path / "samples.jsonl", rows)
    assert cli("score", samples, "--suite", "apps", "--out", "out.jsonl", *flags).status == 0
    return read_rows("out.jsonl")


def replies(name, *, programs):
    rows = read_rows(shared_data(f"samples/mapcoder/{name}-APPS-Python3-0-1.jsonl.gz"))
    return [
        {
            "task_id": row["id"],
            "reply": row["responses"][0],
            "solved": row["is_solved"],
            "textual": all(isinstance(test["output"][0], str) for test in row["test_list"]),
        }
        for row in rows
        if programs != bool(row["starter_code"].strip())
    ]


@pytest.mark.parametrize(
    "name",
    [n if n == "ChatGPT-Direct" else pytest.param(n, marks=pytest.mark.thorough) for n in MAPCODER],
)
def test_mapcoders_verdicts_on_standard_input(cli, tmp_path, name):
    rows = replies(name, programs=True)
    assert (len(rows), sum(row["solved"] for row in rows)) == (52, MAPCODER[name])
    timely = [row for row in rows if (name, row["task_id"]) not in SLOW]
    assert [r for r in scored(cli, tmp_path, timely) if r["passed"] != r["solved"]] == []
    if slow := [row for row in rows if row not in timely]:
        assert all(row["passed"] for row in scored(cli, tmp_path, slow, "--timeout", 120))


@pytest.mark.thorough
@pytest.mark.parametrize("name", MAPCODER)
def test_mapcoders_verdicts_on_functions_run_as_programs(cli, tmp_path, name):
    rows = [row for row in replies(name, programs=False) if row["textual"] or row["solved"]]
    results = scored(cli, tmp_path, rows, "--variant", "mapcoder")
    assert [row["passed"] for row in results] == [row["solved"] for row in rows]


@pytest.mark.parametrize("every", [False, pytest.param(True, marks=pytest.mark.thorough)])
def test_the_native_files_verdicts(cli, tmp_path, every):
    rows = [
        {"task_id": problem["problem_id"], "solution": it["code"], "right": it["result"] is True}
        for problem in read_rows(shared_data(NATIVE))
        for it in problem["gen_solutions"]
        if every or it["error_type"] != "timeoutexception"
    ]
    results = scored(cli, tmp_path, rows, "--data", shared_data(NATIVE))
    assert len(results) == (83 if every else 79)
    assert [row for row in results if row["passed"] != row["right"]] == []


def test_flattened_arguments_get_their_types_back():
    shared_data("apps/selected150.jsonl")
    tasks = {task.id: task.steps[0].checks[0].tests for task in load().tasks}
    assert len(tasks) == 128
    assert tasks["4440"][0].arguments == "['1']"
    assert tasks["1627"][0].arguments == "['123', 10]"
    assert {"[-4]", "['a']", "[4.5]"} <= {test.arguments for test in tasks["3836"]}
    assert tasks["1613"][1].arguments == "['a #b\\nc\\nd $e f g', ['#', '$']]"


def test_only_examples_that_the_statement_gives_are_visible():
    shared_data("apps/selected150.jsonl")
    tasks = load(variant="stdin").tasks
    shown = [(t.brief, test) for t in tasks for check in t.brief.examples for test in check.tests]
    assert len({brief.prompt for brief, _ in shown}) == len(tasks) == 49
    for brief, test in shown:
        assert " ".join(test.input.split()) in " ".join(brief.prompt.split())


def test_another_language_gets_the_programs_alone():
    tasks = load(data=str(shared_data(NATIVE)), language="cpp").tasks
    assert [(t.brief.answer_file, t.environment.language) for t in tasks] == [
        ("solution.cpp", "cpp")
    ] * 3


def test_the_archives_folders_and_a_hubs_rows_give_the_same_tasks(tmp_path):
    rows = read_rows(shared_data(NATIVE))
    for row in rows:
        home = tmp_path / "APPS" / row["problem_id"]
        home.mkdir(parents=True)
        (home / "question.txt").write_text(row["question"])
        (home / "starter_code.py").write_text(row.get("starter_code", ""))
        for name in ("input_output", "solutions", "metadata"):
            row[name] = json.dumps(row[name])
            (home / f"{name}.json").write_text(row[name])
    packed = load(data=str(shared_data(NATIVE))).tasks
    for path in (
        tmp_path / "APPS",
        tmp_path / "APPS/train",
        write_rows(tmp_path / "h.jsonl", rows),
    ):
        assert load(data=str(path)).tasks == packed


def test_a_problem_without_tests_is_left_out_and_a_faulty_one_refused(tmp_path):
    good = {"id": 1, "question": "?", "input_output": {"inputs": [["a", 2]], "outputs": [["b"]]}}
    rows = [good, good | {"id": 2, "input_output": ""}]
    suite = load(data=str(write_rows(tmp_path / "d.jsonl", rows)))
    assert (suite.tasks[0].steps[0].checks[0].tests[0].input, suite.unusable) == ("a\n2\n", ("2",))
    for bad in ({"input_output": {"inputs": ["1"]}}, {"input_output": "{"}, {"question": "!"}):
        with pytest.raises(InputError, match=r"d\.jsonl:2"):
            load(data=str(write_rows(tmp_path / "d.jsonl", [good, good | bad])))


@pytest.mark.parametrize(
    ("statement", "tolerance"),
    [
        ("Its absolute or relative error must not exceed $10^{ - 4}$.", 1e-4),
        ("An error of at most 0.001 is accepted.", 1e-3),
        ("It may differ from the correct one by $10^{-3}$.", 1e-3),
        ("Any two points differ by 10^{-3}. Their absolute values are over 0.01.", 1e-6),
        ("The precision must be 10^{-9}.", 1e-6),
        ("Each x is at least 10^{-3}. Print its absolute value.", 1e-6),
    ],
)
def test_a_statement_may_allow_more_error(statement, tolerance):
    assert apps.stated_tolerance(statement) == tolerance


def test_a_program_reads_no_carriage_return(cli, tmp_path):
    tests = {"inputs": ["ab\r\n"], "outputs": ["2\r\n"]}
    data = write_rows(tmp_path / "d.jsonl", [{"id": 1, "question": "?", "input_output": tests}])
    rows = [{"task_id": 1, "solution": "print(len(input()))"}]
    assert scored(cli, tmp_path, rows, "--data", data)[0]["status"] == "pass"


def test_a_completion_may_be_a_body_or_a_whole_function(cli, tmp_path):
    problem = {
        "problem_id": 1,
        "question": 'Double it: \\x """ \0 "',
        "starter_code": "class Solution:\n    def f(self, x: List[int]):\n        ",
        "input_output": {"fn_name": "f", "inputs": [[[2]]], "outputs": [[4]]},
    }
    body = "        return [2 * x[0]]\n"
    answers = [body, f"class Solution:\n    def f(self, x):\n{body}", "        return 4\n"]
    rows = [{"task_id": 1, "completion": answer} for answer in answers]
    rows += [{"task_id": 1, "reply": f"```python\n{answer}```"} for answer in answers]
    results = scored(cli, tmp_path, rows, "--data", write_rows(tmp_path / "d.jsonl", [problem]))
    assert [row["status"] for row in results] == ["pass", "pass", "fail"] * 2


def test_a_function_may_take_and_return_huge_integers(cli, tmp_path):
    zeros = "0" * 9000
    tests = f'{{"fn_name": "f", "inputs": [[-1{zeros}]], "outputs": [[-2{zeros}]]}}'
    data = write_rows(tmp_path / "d.jsonl", [{"id": 1, "question": "?", "input_output": tests}])
    rows = [{"task_id": 1, "solution": f"def f(x): return 2 * x + {n}"} for n in (0, 1)]
    assert [row["status"] for row in scored(cli, tmp_path, rows, "--data", data)] == [
        "pass",
        "fail",
    ]
