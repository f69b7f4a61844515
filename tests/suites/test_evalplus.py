import json

import pytest
from support import read_rows, shared_data, write_rows

from codetrial.graders import expected

# It stops sooner than the reference does, so its roots differ from the expected ones.
NEWTON = """
import math
def find_zero(xs):
    at = lambda terms, x: sum(c * math.pow(x, n) for n, c in enumerate(terms))
    slope, x = [n * c for n, c in enumerate(xs)][1:], 0
    while abs(at(xs, x)) > 9e-5:
        x -= at(xs, x) / at(slope, x)
    return x
"""
CASES = {
    "humaneval+": [
        ("HumanEval/32", NEWTON, True),
        ("HumanEval/32", "find_zero = lambda xs: 0.5", False),
    ],
    "mbpp+": [
        ("Mbpp/2", "similar_elements = lambda a, b: sorted(set(a) & set(b), key=str)", True),
        ("Mbpp/2", "similar_elements = lambda a, b: a", False),
        ("Mbpp/737", "check_str = lambda s: s[:1] in list('aeiouAEIOU')", True),
        ("Mbpp/737", "import re\ncheck_str = lambda s: re.match('(?i)[aeiou]', s)", True),
        ("Mbpp/737", "check_str = lambda s: True", False),
        ("Mbpp/252", "from cmath import polar as convert", True),
        (
            "Mbpp/750",
            "add_tuple = lambda items, more: items + list(more) * isinstance(more, tuple)",
            True,
        ),
    ],
}


@pytest.mark.parametrize("suite", CASES)
def test_special_oracles_and_input_conversions(cli, tmp_path, suite):
    shared_data("evalplus")
    samples = write_rows(
        tmp_path / "s", [{"task_id": task, "solution": code} for task, code, _ in CASES[suite]]
    )
    cli("score", samples, "--suite", suite, "--out", "o")
    assert [row["passed"] for row in read_rows("o")] == [passes for *_, passes in CASES[suite]]


@pytest.fixture
def score(cli, tmp_path, monkeypatch):
    """Scores solutions of a task whose `f(n)` returns `list(range(n))`."""
    monkeypatch.setenv("CODETRIAL_CACHE", str(tmp_path / "cache"))
    problem = {"task_id": "T/0", "prompt": "", "entry_point": "f", "base_input": [[1], [2]]}
    problem |= {
        "canonical_solution": "f = lambda n: list(range(n))",
        "plus_input": [[n] for n in range(200)],
    }
    data = write_rows(tmp_path / "data", [problem])

    def run(*solutions):
        samples = write_rows(
            tmp_path / "s", [{"task_id": "T/0", "solution": code} for code in solutions]
        )
        cli(
            "score",
            samples,
            "--suite",
            "humaneval+",
            "--data",
            data,
            "--no-cache",
            "--timeout",
            0.2,
            "--out",
            "o",
        )
        return read_rows("o")

    return run


@pytest.mark.parametrize(
    ("body", "status", "detail"),
    [
        ("return [float(k) for k in range(n)]", "pass", ""),
        ("return type('Row', (list,), {})(range(n))", "pass", ""),
        ("import numpy; return [numpy.int64(k) for k in range(n)]", "pass", ""),
        ("f.kept = getattr(f, 'kept', []); f.kept[:] = range(n); return f.kept", "pass", ""),
        (
            "return list(range(n)) if n != 150 else [*range(149), 0]",
            "fail",
            "item 149 is 0, not 149",
        ),
        ("return tuple(range(n))", "fail", "f(1) returned (0,), expected [0]"),
        ("return type('Any', (), {'__eq__': lambda *_: True})()", "fail", "f(1) returned <"),
        ("return list(range(n + 0 // (n - 9)))", "fail", "f(9) raised ZeroDivisionError"),
        (
            "return list(range(n)) if n != 77 else sum(range(10**11))",
            "timeout",
            "f(77) used more CPU",
        ),
        (
            "return [] if n == 3 else list(range(n)) if n != 5 else sum(range(10**11))",
            "fail",
            "f(3) returned []",
        ),
        ("return list(range(n)) if n != 40 else __import__('os')._exit(0)", "crash", "f(40) ended"),
    ],
)
def test_a_batch_of_calls_names_the_first_that_fails(score, body, status, detail):
    (row,) = score(f"def f(n): {body}")
    assert (row["status"], detail in row["detail"]) == (status, True), json.dumps(row)


def test_expected_outputs_are_worked_out_once_and_again_if_their_file_is_damaged(
    score, tmp_path, monkeypatch
):
    runs, run = [], expected._run_reference
    monkeypatch.setattr(expected, "_run_reference", lambda *given: runs.append(1) or run(*given))
    right = "f = lambda n: [*range(n)]"
    score(right, f"{right} ")
    score(right)
    assert len(runs) == 2
    for path in (tmp_path / "cache" / "expected").iterdir():
        path.write_bytes(path.read_bytes()[:-3])
    assert (score(right)[0]["scores"], len(runs)) == ({"base": 1, "plus": 1}, 4)
