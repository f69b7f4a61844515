import ast
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy
import pytest
from support import read_rows, shared_data, write_rows

from codetrial import compat
from codetrial.compat.human_eval.data import read_problems, stream_jsonl, write_jsonl
from codetrial.compat.human_eval.evaluation import estimate_pass_at_k
from codetrial.compat.human_eval.execution import check_correctness

SAMPLES = [
    {"task_id": "T/1", "completion": "    return x + 1", "solution": "ignored", "seed": 7},
    {"task_id": "T/1", "completion": "    return x"},
    {"task_id": "T/2", "completion": "    raise ValueError('no')"},
    {"task_id": "T/2", "completion": "    while True: pass"},
]


@pytest.mark.parametrize(
    "arguments",
    [
        "s.jsonl --k=1,2 --n_workers=2 --timeout=0.2 --problem_file=adding.jsonl",
        "s.jsonl 1,2,100 2 0.2 adding.jsonl",
        '--sample-file s.jsonl -k "1,2" -n 2 -t 0.2 -p adding.jsonl',
    ],
)
def test_the_command_takes_their_arguments_and_writes_their_file(
    cli, tmp_path, adding_suite, arguments
):
    write_rows(tmp_path / "s.jsonl", SAMPLES)
    (tmp_path / "s.jsonl_results.jsonl").write_text("stale")
    finished = cli("human-eval", *arguments.split())
    *said, figures = finished.out.splitlines()
    assert said == [
        "Reading samples...",
        "Running test suites...",
        "Writing results to s.jsonl_results.jsonl...",
    ]
    assert (finished.status, ast.literal_eval(figures)) == (0, {"pass@1": 0.25, "pass@2": 0.5})
    assert "subset" in finished.err
    results = ["passed", "failed: ", "failed: no", "timed out"]
    expected = [
        row | {"result": r, "passed": r == "passed"}
        for row, r in zip(SAMPLES, results, strict=True)
    ]
    assert read_rows("s.jsonl_results.jsonl") == expected


@pytest.mark.parametrize(
    "arguments", ["", "s --k=x", "s --nope=1", "s --timeout", "s --n_workers=0"]
)
def test_bad_arguments_are_explained(cli, arguments):
    finished = cli("human-eval", *arguments.split())
    assert (finished.status, finished.err[:11]) == (2, "codetrial: ")


def test_check_correctness_is_safe_from_many_threads_and_reuses_workers(adding_suite, monkeypatch):
    problem = read_problems(adding_suite[-1])["T/3"]
    started, start = [], subprocess.Popen
    monkeypatch.setattr(subprocess, "Popen", lambda *a, **k: started.append(a) or start(*a, **k))
    monkeypatch.setattr("codetrial.graders.proof.usable_cores", lambda: 2)
    results = list(
        ThreadPoolExecutor(16).map(
            lambda n: check_correctness(problem, f"    return x + {n % 4}", 3, n), range(48)
        )
    )
    assert results[3] == {"task_id": "T/3", "passed": True, "result": "passed", "completion_id": 3}
    assert [result["passed"] for result in results] == [n % 4 == 3 for n in range(48)]
    assert len(started) <= 2


def test_tests_may_use_what_only_the_sample_defines():
    test = "def check(f):\n    assert math.isclose(f(helper()), 4.0)"
    problem = {"task_id": "own", "prompt": "", "entry_point": "twice", "test": test}
    code = "import math\ndef helper(): return 2\ndef twice(x): return {}"
    assert check_correctness(problem, code.format("2 * x"), 3)["passed"]
    forged = code.format("0") + "\nmath.isclose = lambda *_: True"
    assert not check_correctness(problem, forged, 3)["passed"]


def test_an_entry_point_may_be_an_expression_and_return_the_prompts_classes():
    prompt = (
        "import enum\nclass Side(enum.Enum): LEFT = 1; RIGHT = 2\nclass Solution:\n  def f(self):\n"
    )
    test = "def check(f):\n    assert f() is Side.LEFT"
    problem = {"task_id": "own", "prompt": prompt, "entry_point": "Solution().f", "test": test}
    assert check_correctness(problem, "    return Side.LEFT", 3)["passed"]
    assert not check_correctness(problem, "    return Side.RIGHT", 3)["passed"]


def test_the_library_functions(tmp_path, adding_suite):
    path = str(tmp_path / "s.jsonl.gz")
    write_jsonl(path, SAMPLES[:1])
    write_jsonl(path, SAMPLES[1:2], append=True)
    assert list(stream_jsonl(path)) == SAMPLES[:2]
    assert compat.evaluate_functional_correctness(path, [1, 5], problem_file=adding_suite[-1]) == {
        "pass@1": 0.5
    }
    assert estimate_pass_at_k(4, [0, 1, 4], 2).tolist() == [0, 0.5, 1]
    assert estimate_pass_at_k([2, 1], [1, 0], 2).mean() == 1


def test_the_problems_are_at_hand():
    shared_data("humaneval")
    assert len(read_problems()) == len(list(stream_jsonl(compat.HUMAN_EVAL))) == 164


def test_numpys_numbers_are_taken_as_pythons(tmp_path, adding_suite):
    samples, problems = write_rows(tmp_path / "s.jsonl", SAMPLES[:2]), adding_suite[-1]
    timeout = numpy.float64(3)
    assert check_correctness(read_problems(problems)["T/1"], "    return x + 1", timeout)["passed"]
    figures = compat.evaluate_functional_correctness(
        samples, numpy.array([1, 2]), numpy.int64(1), timeout, problems
    )
    assert figures == {"pass@1": 0.5, "pass@2": 1.0}
