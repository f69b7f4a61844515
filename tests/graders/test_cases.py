"""Slow calls: shared among workers, and held to the reference's time on the machine as it is."""

import threading

import pytest

from codetrial.core.checks import Cases
from codetrial.core.limits import Limits
from codetrial.graders.cases import run_with
from codetrial.graders.checking import Trial
from codetrial.graders.expected import key_from_values
from codetrial.languages.python.forgetful import is_forgetful

COUNT = 6
# The reference is said to be slow, so that each input is a part.
KEY = key_from_values([[n] for n in range(COUNT)], list(range(COUNT)), [0.5] * COUNT)


class Counted:
    def __init__(self, sandbox, together=1):
        self.sandbox, self.jobs, self.barrier = sandbox, [], threading.Barrier(together)

    def run(self, job):
        self.jobs.append(job)
        self.barrier.wait(60)
        return self.sandbox.run(job)


def grade(sandbox, source, spare=0, key=KEY, **more):
    trial = Trial(
        sandbox=sandbox,
        tree={"solution.py": source},
        main_file="solution.py",
        limits=Limits(),
        spare_workers=lambda: spare,
    )
    return run_with(key, trial, Cases(function="f", reference="", inputs="", **more))


@pytest.mark.parametrize("spare", [0, 1, 2])
def test_spare_workers_take_parts_at_once(sandbox, spare):
    counted = Counted(sandbox, together=1 + spare)
    assert grade(counted, "def f(n): return n", spare).status == "pass"
    assert len(counted.jobs) == COUNT


@pytest.mark.parametrize("spare", [0, 1, 9])
def test_the_first_input_that_fails_is_the_one_reported(sandbox, spare):
    result = grade(sandbox, "def f(n): return 1 // (n - 4) if n > 2 else n", spare)
    assert (result.failed_inputs, result.detail) == ((3,), "f(3) returned -1, expected 3")


def test_the_limit_on_all_calls_holds_across_parts(sandbox, monkeypatch):
    monkeypatch.setattr("codetrial.graders.allowance._LOADING_SECONDS", 0)
    slow = "def f(n): return n + 0 * sum(range(10_000_000))"
    result = grade(sandbox, slow, 1, total_seconds=0.3)
    assert (result.status, result.limit_hit) == ("timeout", "cpu")


def test_a_slow_call_is_not_waited_for_after_a_wrong_result(sandbox):
    class Kept:
        def run(self, job):
            self.executions = sandbox.run(job)
            return self.executions

    source = "import time\ndef f(n):\n    time.sleep(60 * n)\n    return -1"
    result = grade(kept := Kept(), source)
    assert (result.failed_inputs, result.detail) == ((0,), "f(0) returned -1, expected 0")
    assert kept.executions["candidate"].limit_hit is None


@pytest.mark.parametrize("wrong", [None, 0, 1, 2, 3])
def test_results_read_while_waiting_are_compared_in_order(sandbox, wrong):
    expected = [1.0, [0.0] * 100, 3.0, [1.0] * 100]
    given = [1, [0] * 100, 3, [1] * 100]
    if wrong is not None:
        given[wrong:] = [9 if type(each) is int else [9] * 100 for each in given[wrong:]]
    source = f"import time\ndef f(n):\n    time.sleep(0.07)\n    return {given}[n]"
    result = grade(sandbox, source, key=key_from_values([[0], [1], [2], [3]], expected, [0] * 4))
    assert result.failed_inputs == (() if wrong is None else (wrong,))


@pytest.mark.parametrize(("nap", "status"), [("0.02", "pass"), ("30 * (n == 9)", "timeout")])
def test_short_naps_may_add_up_but_one_call_may_not_hang(sandbox, nap, status):
    counted = Counted(sandbox)
    trial = Trial(
        sandbox=counted,
        tree={"solution.py": f"import time\ndef f(n):\n    time.sleep({nap})\n    return n"},
        main_file="solution.py",
        limits=Limits(cpu_seconds=1, wall_seconds=0.55),
    )
    key = key_from_values([[n] for n in range(35)], list(range(35)), [0] * 35)
    assert run_with(key, trial, Cases(function="f", reference="", inputs="")).status == status
    assert len(counted.jobs) <= 3


BUSY = """
def f(n):
    import time
    until = time.process_time() + {seconds}
    while time.process_time() < until:
        pass
    return n
"""


def grade_after_slowing_down(sandbox, seconds, said=0.02, each=0.1, every_input=False):
    """The reference took `said` when it was timed. It takes 0.1 s now."""
    trial = Trial(
        sandbox=sandbox,
        tree={"solution.py": BUSY.format(seconds=seconds)},
        main_file="solution.py",
        limits=Limits(cpu_seconds=each),
        every_input=every_input,
    )
    key = key_from_values([[0], [1], [2]], [0, 1, 2], [said] * 3)
    return run_with(key, trial, Cases(function="f", reference=BUSY.format(seconds=0.1), inputs=""))


@pytest.mark.parametrize("every_input", [False, True])
def test_a_machine_that_has_slowed_down_fails_no_answer(sandbox, every_input):
    assert grade_after_slowing_down(sandbox, 0.15, every_input=every_input).status == "pass"


def test_the_limit_on_all_calls_grows_too_on_a_slower_machine(sandbox, monkeypatch):
    monkeypatch.setattr("codetrial.graders.allowance._ALL_CALLS_SECONDS", 0)
    monkeypatch.setattr("codetrial.graders.allowance._LOADING_SECONDS", 0)
    assert grade_after_slowing_down(sandbox, 0.2, said=0.04, each=0.5).status == "pass"


def test_an_answer_too_slow_beside_the_reference_now_has_one_more_try(sandbox):
    counted = Counted(sandbox)
    result = grade_after_slowing_down(counted, 2)
    assert (result.status, result.failed_inputs, len(counted.jobs)) == ("timeout", (0,), 3)


def test_a_limit_that_does_not_rest_on_the_reference_is_final(sandbox):
    counted = Counted(sandbox)
    result = grade_after_slowing_down(counted, 2, said=0.001)
    assert (result.status, len(counted.jobs)) == ("timeout", 1)


def test_an_answer_that_remembers_has_one_process(sandbox):
    counted = Counted(sandbox)
    result = grade(counted, "def f(n, seen=[]):\n    seen.append(n)\n    return sum(seen)", 1)
    assert (result.failed_inputs, len(counted.jobs)) == ((2,), 1)


@pytest.mark.parametrize(
    "source",
    [
        "seen = []\ndef f(n): return n",
        "n = 0\ndef f():\n    global n",
        "def f(n, *, seen={}): return n",
        "def f(n): f.last = n",
        "def f(n): f.__dict__['last'] = n",
        "def f(n): setattr(f, 'last', n)",
        "import functools\n@functools.cache\ndef f(n): return n",
        "class Kept:\n    seen = []",
        "def f(n):\n    import sys\n    sys.setrecursionlimit(n)",
        "from random import random",
        "from collections import _sys",
        "from . import other",
        "def f(n): open('seen', 'a').write('.')",
        "def f(n): __import__('os')",
        "def f(:",
    ],
)
def test_whatever_could_outlast_a_call_is_seen(source):
    assert not is_forgetful(source)


def test_functions_and_constants_remember_nothing():
    assert is_forgetful('"""Doc."""\nimport math\nM = 7\ndef f(n, k=1): return [math.sqrt(n % M)]')
