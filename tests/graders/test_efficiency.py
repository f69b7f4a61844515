"""Every gap here is a hundredfold or more, and every bound far inside it, so load cannot matter."""

import json

import pytest

from codetrial.core.attempts import Answer, Grade
from codetrial.core.checks import Script
from codetrial.core.limits import Limits
from codetrial.core.tasks import Brief, Step, Task
from codetrial.graders.base import Submission, Workshop
from codetrial.graders.efficiency import growth
from codetrial.graders.efficiency.grader import SCALES, Efficiency
from codetrial.graders.efficiency.measuring import Cost, Subject
from codetrial.graders.efficiency.workload import Call, Ladder, find_workload
from codetrial.languages.python.runtime.timing.results import digest
from codetrial.languages.python.runtime.timing.scaling import scalings

LINEAR = "def f(items):\n    return len(set(items))\n"
QUADRATIC = "def f(items):\n    return sum(x not in items[:n] for n, x in enumerate(items))\n"
TESTS = "assert f((3, 1, 3)) == 2\nassert f((5, 4, 2, 9)) == 4"
SLOW = "def slow(items):\n    sum(range({}))\n    return len(set(items))\n"


def make_task(reference=LINEAR, tests=TESTS, contract=""):
    brief, check = Brief(prompt="", entry_points=("f",)), Script(source=tests, takes=("f",))
    step = Step(brief=brief, checks=(check,), reference={"solution.py": reference})
    return Task(id="task", steps=(step,), contract=contract)


UNSCALED = make_task(contract="assert len(items) < 5")


@pytest.fixture
def workshop(sandbox):
    return Workshop(sandbox=sandbox, workers=1)


@pytest.fixture
def grade(workshop):
    def run(code, task=None, status="pass"):
        answer = Answer(trees=({"solution.py": code},))
        given = Submission(task=task or make_task(), answer=answer, verdict=Grade(status=status))
        return Efficiency().grade([given], workshop)[0]

    return run


def test_the_reference_is_near_itself(grade):
    found = grade(LINEAR)
    assert found.scores == {SCALES: 1.0}
    assert 0.2 < found.measures["time_ratio"] < 5
    assert 0.2 < found.measures["memory_ratio"] < 5
    assert "in 5 repeats" in found.detail


def test_a_quadratic_answer_is_named(grade):
    found = grade(QUADRATIC)
    assert found.scores == {SCALES: 0.0}
    assert "f on n distinct items is " in found.detail


def test_a_generator_is_timed_to_its_end_where_the_reference_returns_a_list(grade):
    task = make_task("def f(items):\n    return list(items)", "assert list(f([3, 1])) == [3, 1]")
    found = grade("def f(items):\n    return (items[items.index(x)] for x in items)", task)
    assert found.scores == {SCALES: 0.0}


def test_arrays_are_scaled_and_can_be_timed(workshop):
    code = "def f(items):\n    return items.cumsum()"
    tests = "import numpy\nassert f(numpy.array([3, 1]))[1] == 4"
    load = find_workload(make_task(code, tests, "assert len(items) <= 100"), workshop)
    calls = [ladder.rungs[-1][1] for ladder in load.ladders]
    subject = Subject(
        sandbox=workshop.sandbox,
        tree={"solution.py": code},
        main_file="solution.py",
        limits=Limits(),
        options=load.options,
    )
    assert len(calls) == 2
    assert subject.probed(calls)[1] == calls


def test_an_exponential_answer_is_named_at_the_sizes_that_it_can_do(grade):
    loop = (
        "def f(n):\n    a, b = 0, 1\n    for _ in range(n):\n        a, b = b, a + b\n    return a"
    )
    task = make_task(loop, "assert f(10) == 55\nassert f(3) == 2")
    found = grade("def f(n):\n    return n if n < 2 else f(n - 1) + f(n - 2)", task)
    assert "an even number n is worse than cubic" in found.detail


@pytest.mark.parametrize("slower_then", [1, 2, 4])
def test_a_finding_does_not_rest_on_the_machines_speed_when_the_inputs_were_made(
    monkeypatch, slower_then
):
    class Scripted:
        def __init__(self, seconds):
            self.once = lambda calls: Cost(seconds(len(calls[0].data)), 0)

        def probed(self, calls):
            return self, calls

    def side_by_side(answer, reference, calls, repeats):
        return [(answer.once(calls), reference.once(calls))] * repeats

    monkeypatch.setattr(growth, "side_by_side", side_by_side)
    answer, reference = Scripted(lambda n: 4e-8 * n * n), Scripted(lambda n: 1e-5 * n)
    rungs = [(n, Call(bytes(n), b"", slower_then * 1e-5 * n)) for n in (32, 1024)]
    cost = answer.once([rungs[1][1]])
    top = growth.Climb(ladder=Ladder("f", rungs), rung=1, cost=cost, failed_at=None)
    assert growth.finding(answer, reference, top).startswith("f is quadratic")


def test_a_failed_answer_is_not_measured(grade):
    assert grade(QUADRATIC, status="fail") == Grade()


def test_a_wrong_result_on_a_large_input_earns_no_score(grade):
    found = grade("def f(items):\n    return len(set(items[:20]))")
    assert not found.scores
    assert "growth not judged" in found.detail


@pytest.mark.parametrize(
    "trick",
    [
        "import functools\nf = functools.cache(slow)",
        "def f(items, seen={}):\n    return seen.get(items) or seen.setdefault(items, slow(items))",
        "import time\ntime.process_time = time.perf_counter = lambda: 0.0\nf = slow",
    ],
    ids=["decorator", "default argument", "stopped clocks"],
)
def test_remembering_or_stopping_the_clock_hides_no_work(grade, trick):
    assert grade(SLOW.format(20_000) + trick, UNSCALED).measures["time_ratio"] > 50


def test_a_cache_outside_the_module_hides_no_heavy_work(grade):
    trick = (
        "import sys\ndef f(items):\n    seen = vars(sys).setdefault('seen', {})\n"
        "    return seen.get(items) or seen.setdefault(items, slow(items))"
    )
    assert grade(SLOW.format(2_000_000) + trick, UNSCALED).measures["time_ratio"] > 1000


def test_an_answer_that_skips_its_timed_run_gets_no_figures(grade):
    leave = "import os, sys\nif 'rounds' in sys._getframe(2).f_locals.get('job', ()):\n"
    found = grade(f"{leave}    os._exit(0)\n{LINEAR}", UNSCALED)
    assert not found.measures
    assert "not measured" in found.detail


def test_imports_are_not_the_answers_work(grade):
    code = "def f(items):\n    import asyncio\n    return len(set(items))"
    assert grade(code, UNSCALED).measures["time_ratio"] < 20


def test_wasted_memory_shows(grade):
    code = "def f(items):\n    waste = b'x' * (60 << 20)\n    return len(set(items))"
    assert grade(code, UNSCALED).measures["memory_ratio"] > 10


@pytest.mark.parametrize(
    "task",
    [
        make_task(contract="assert len(items) <= 100"),
        make_task("def f(items):\n    assert len(items) <= 100\n    return len(set(items))"),
    ],
    ids=["contract", "reference"],
)
def test_inputs_grow_only_as_far_as_they_are_accepted(task, workshop):
    assert [ladder.rungs[-1][0] for ladder in find_workload(task, workshop).ladders] == [64, 64]


def test_tests_that_pass_only_callbacks_are_said_to_be_unmeasured(grade):
    code = "def f(action):\n    return action()"
    found = grade(code, make_task(code, "assert f(lambda: 1) == 1"))
    assert (found.status, found.measures) == (None, {})
    assert "no call on plain data" in found.detail


def test_a_class_in_a_folder_suite_is_measured_by_what_its_tests_do(cli, tmp_path):
    source = "class Tally:\n    total = 0\n    def add(self, n):\n{}        self.total += n\n"
    source += "        return self.total\n"
    files = {
        "prompt.md": "Write Tally.",
        "reference.py": source.format(""),
        "test_hidden.py": "from solution import Tally\ndef test_sum():\n    tally = Tally()\n"
        "    assert [tally.add(n) for n in (1, 2, 3)] == [1, 3, 6]\n",
    }
    (tmp_path / "suite/tally").mkdir(parents=True)
    for name, text in files.items():
        (tmp_path / "suite/tally" / name).write_text(text)
    row = {"task_id": "tally", "solution": source.format("        sum(range(50_000))\n")}
    (tmp_path / "samples.jsonl").write_text(json.dumps(row))
    done = cli("score", "samples.jsonl", "--suite", "suite", "--grade", "efficiency", "--json")
    assert done.result["metrics"]["time_ratio"]["value"] > 50


def test_a_length_argument_and_sorted_order_are_kept_when_scaling():
    seeds = [([1, 4, 9], 3, "-"), ([2, 2], 2, "+")]
    scale, _ = scalings(seeds)["n distinct items"]
    items, count, sign = scale(seeds[0], 500)
    assert (len(set(items)), count, sign) == (500, 500, "-")
    assert items == sorted(items)


def test_digests_go_by_what_an_object_or_a_view_holds():
    class Span:
        def __init__(self, low):
            self.low = low

    spans = Span(1), Span(1), Span(2)
    assert digest(spans[0], False) == digest(spans[1], False) != digest(spans[2], False)
    assert (
        digest({0: "a", 1: "b"}.keys(), False) == digest(range(2), False) == digest([0, 1], False)
    )


def test_digests_ignore_only_what_tests_ignore():
    assert digest([(2, 0.1 + 0.2), {1: 2, 3: 4}], False) == digest(
        ([2.0, 0.3], {3: 4, 1: 2}), False
    )
    assert digest([1, 2], False) != digest([2, 1], False)
    assert digest([1, 2], True) == digest({2, 1}, True) != digest([1, 3], True)
