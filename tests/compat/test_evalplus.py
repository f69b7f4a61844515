import hashlib
import json
import subprocess
import sys

import pytest
from support import shared_data, write_rows

from codetrial.compat.evalplus import data
from codetrial.compat.evalplus.data import mbpp
from codetrial.compat.evalplus.eval import untrusted_check
from codetrial.compat.evalplus.eval._special_oracle import MBPP_OUTPUT_NOT_NONE_TASKS
from codetrial.compat.evalplus.evaluate import check_correctness, evaluate, get_groundtruth
from codetrial.compat.evalplus.sanitize import sanitize

PROBLEM = {
    "task_id": "HumanEval/0",
    "prompt": 'def half(x):\n    """Half."""\n',
    "entry_point": "half",
    "canonical_solution": "    return x / 2\n",
    "base_input": [[2], [4]],
    "plus_input": [[1], [3], [6], [5]],
    "atol": 0,
}
BODIES = {
    "    return x * 0.5 + 1e-9": ("pass", "pass", [], []),
    "    return float(x // 2)": ("pass", "fail", [], [[1], [3], [5]]),
    "    return 0 if x == 4 else x / 2": ("fail", "pass", [[4]], []),
    "    while x in (1, 6): pass\n    return x / 2": ("pass", "fail", [], [[1], [6]]),
    "    return (": ("fail", "fail", [], []),
}


@pytest.fixture
def samples(tmp_path, monkeypatch):
    monkeypatch.setenv(
        "HUMANEVAL_OVERRIDE_PATH", str(write_rows(tmp_path / "problems.jsonl", [PROBLEM]))
    )
    rows = [{"task_id": "HumanEval/0", "completion": body} for body in BODIES]
    return write_rows(tmp_path / "s.jsonl", [*rows, {"task_id": "HumanEval/999", "completion": ""}])


@pytest.mark.parametrize("details", [False, True])
def test_the_command_prints_their_figures_and_writes_their_file(cli, samples, tmp_path, details):
    target = tmp_path / "s_eval_results.json"
    target.write_text("stale")
    finished = cli(
        "evalplus",
        "--dataset",
        "humaneval",
        "--samples",
        samples,
        "--min-time-limit",
        0.1,
        f"--test_details={details}",
    )
    assert (
        finished.out == "humaneval (base tests)\npass@1:\t0.600\n"
        "humaneval+ (base + extra tests)\npass@1:\t0.200\n"
    )
    assert "HumanEval/999" in finished.err
    written = json.loads(target.read_text())
    assert written["hash"] == hashlib.md5((tmp_path / "problems.jsonl").read_bytes()).hexdigest()
    assert written["eval"]["HumanEval/0"] == [
        {
            "task_id": "HumanEval/0",
            "solution": PROBLEM["prompt"] + body,
            "base_status": base,
            "plus_status": plus,
            "base_fail_tests": base_failures,
            "plus_fail_tests": plus_failures if details else plus_failures[:1],
        }
        for body, (base, plus, base_failures, plus_failures) in BODIES.items()
    ]


def test_a_folder_of_solutions_with_base_inputs_only(samples, tmp_path, capsys):
    data.write_directory(
        tmp_path / "all", [{"task_id": "HumanEval/0", "solution": "half = lambda x: x // 2"}]
    )
    assert [s["task_id"] for s in data.load_solutions(tmp_path / "all")] == ["HumanEval/0"]
    evaluate("humaneval", str(tmp_path / "all"), base_only=True)
    assert capsys.readouterr().out == "humaneval (base tests)\npass@1:\t1.000\n"
    (record,) = json.loads((tmp_path / "all" / "eval_results.json").read_text())["eval"][
        "HumanEval/0"
    ]
    assert (record["base_status"], record["plus_status"]) == ("pass", None)


def test_their_variables_set_the_limits(monkeypatch):
    def status(code):
        return untrusted_check("humaneval", code, [[]] * 9, "f", [1] * 9, 0, [0] * 9, True, 5)[0]

    hungry = "def f(): return len(bytes(100 << 20)) and 1"
    assert status(hungry) == "pass"
    monkeypatch.setenv("EVALPLUS_MAX_MEMORY_BYTES", str(64 << 20))
    assert status(hungry) == "fail"
    monkeypatch.setenv("EVALPLUS_TIMEOUT_PER_TASK", "0.1")
    assert status("def f():\n    while True: pass") == "timeout"


def test_checking_one_solution_against_the_ground_truth():
    large = PROBLEM | {
        "task_id": "large",
        "canonical_solution": "    return [x] * 300_000\n",
        "plus_input": [],
    }
    truth = get_groundtruth({"small": PROBLEM, "large": large}, "any", [])
    assert truth["small"]["plus"] == [0.5, 1.5, 3, 2.5]
    result = check_correctness(
        "humaneval", 3, PROBLEM, "half = lambda x: float(x // 2)", truth["small"]
    )
    assert (result["base"], result["plus"]) == (("pass", [1, 1]), ("fail", [0, 0, 1, 0]))
    for body, status in (
        ("[x] * 300_000", "pass"),
        ("[x * 1.0] * 300_000", "pass"),
        ("[x] * 300_001", "fail"),
    ):
        assert (
            check_correctness("humaneval", 0, large, f"half = lambda x: {body}", truth["large"])[
                "base"
            ][0]
            == status
        )


def test_the_data_sets():
    shared_data("evalplus")
    assert data.get_mbpp_plus()["Mbpp/2"]["base_input"][0] == [(3, 4, 5, 6), (5, 7, 4, 10)]
    assert len(data.get_mbpp_plus(version="v0.1.0")) == 399
    assert data.get_human_eval_plus_hash() == "fe585eb4df8c88d844eeb463ea4d0302"
    assert data.get_mbpp_plus_hash(noextreme=True) == "85d8d7a406c0686e80353e676189bfee"


def test_every_mbpp_input_survives_json():
    shared_data("evalplus")
    for task_id, problem in mbpp.get_mbpp_plus(noextreme=True).items():
        written = json.dumps(mbpp.mbpp_serialize_inputs(task_id, problem["base_input"]))
        assert mbpp.mbpp_deserialize_inputs(task_id, json.loads(written)) == problem["base_input"]


def test_sanitize_finds_the_code():
    assert (
        sanitize("Sure:\n```python\ndef f(): return 1\nprint(f())\n```", "f").strip()
        == "def f(): return 1"
    )


@pytest.mark.parametrize(
    ("module", "said"), [("evaluate", "name the samples"), ("sanitize", "--extract")]
)
def test_a_module_run_as_a_command_does_not_end_in_silence(module, said):
    command = [sys.executable, "-m", f"codetrial.compat.evalplus.{module}", "--dataset", "mbpp"]
    finished = subprocess.run(command, capture_output=True, text=True, check=False)
    assert finished.returncode == 2
    assert said in finished.stderr


def test_a_switch_takes_one_or_zero(cli, samples):
    finished = cli("evalplus", "humaneval", samples, "--mini", 0, "--base_only", 1)
    assert finished.out == "humaneval (base tests)\npass@1:\t0.600\n"


def test_their_list_of_tasks_that_return_a_match_can_be_imported():
    source = {"prompt": "import re\n", "canonical_solution": "check_str = re.compile('a').match"}
    inputs = {"entry_point": "check_str", "base_input": [["a"]], "plus_input": [["b"]]}
    truth = get_groundtruth({"T": source | inputs}, "", MBPP_OUTPUT_NOT_NONE_TASKS)["T"]
    assert (truth["base"], truth["plus"]) == ([True], [False])
