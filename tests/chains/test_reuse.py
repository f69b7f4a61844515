"""`reuse` counts only an earlier function that is really put to work."""

import os

import pytest
from chains.samples import BOTH, CHAIN, DOUBLE, GIVEN, SHIFT, task_of
from msgspec.structs import replace
from support import old_python

from codetrial.core.attempts import Answer
from codetrial.core.checks.calls import Call
from codetrial.core.environments import Environment
from codetrial.graders import tests
from codetrial.graders.base import Workshop

EARLIER = GIVEN + DOUBLE + SHIFT


def grade(sandbox, last, chain=CHAIN, earlier=EARLIER, seconds=5.0):
    trees = tuple({"solution.py": text} for text in (DOUBLE, earlier, earlier + last))
    workshop = Workshop(sandbox=sandbox, workers=1)
    return tests.grade(task_of(chain, seconds), Answer(trees=trees), workshop)


@pytest.mark.parametrize(
    ("last", "reuse"),
    [
        (BOTH, 1),
        ("\r" * 20 + "@(lambda f: f)\r" + BOTH, 1),
        ("STEPS = [double, shift]\ndef both(x): return STEPS[1](STEPS[0](x))", 1),
        ("def both(x): return next(map(shift, map(double, [x])))", 1),
        ("def inner(x): return double(x)\ndef both(x): return shift(inner(x))", 1),
        ('def double(x):\n    """The same."""\n    return 2*x  # again\n' + BOTH, 1),
        ("def both(x): return 2 * x + 3", 0),
        ("def both(x): return shift(2 * x)", 0.5),
        ("def both(x): return 2 * x + 3 if True else shift(double(x))", 0),
        ("def both(x):\n    _ = double(x)\n    shift(x)\n    return 2 * x + 3", 0),
        ("double(1)\ndef both(x): return shift(2 * x)", 0.5),
        ("def double(x): return x + x\n" + BOTH, 0.5),
        ("double = lambda x: x + x\n" + BOTH, 0.5),
        ("def both(x):\n    def double(y): return 2 * y\n    return shift(double(x))", 0.5),
    ],
)  # fmt: skip
def test_right_answers_differ_only_in_reuse(sandbox, last, reuse):
    verdict = grade(sandbox, last)
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", reuse)


def test_the_runners_work_on_the_oldest_python(sandbox, monkeypatch):
    monkeypatch.setenv("PATH", f"{old_python().parent}:{os.environ['PATH']}")
    task = replace(task_of(CHAIN), environment=Environment(python="3.9"))
    answer = Answer(trees=(task.reference,))
    verdict = tests.grade(task, answer, Workshop(sandbox=sandbox, workers=1))
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", 1)


def test_a_wrong_or_endless_answer_still_shows_what_it_calls(sandbox):
    assert grade(sandbox, "def both(x): return double(shift(x))").measures["reuse"] == 1
    endless = grade(sandbox, "def both(x):\n    while double(x): pass", seconds=0.3)
    assert (endless.status, endless.measures["reuse"]) == ("timeout", 0.5)


def test_a_call_made_only_by_another_earlier_function_is_not_this_ones(sandbox):
    earlier = GIVEN + DOUBLE + "def shift(x): return double(x) - x + 3\n"
    verdict = grade(sandbox, "def both(x): return shift(2 * x)", earlier=earlier)
    assert (verdict.scores["reuse:both:double"], verdict.scores["reuse:both:shift"]) == (0, 1)


def test_the_reference_sets_what_is_required(sandbox):
    reference = "def both(x):\n    shift(x)\n    return double(x) if x == 0 else 2 * x + 3\n"
    chain = replace(CHAIN, links=(*CHAIN.links[:2], replace(CHAIN.links[2], reference=reference)))
    verdict = grade(sandbox, reference, chain)
    assert verdict.measures["reuse"] == 1
    assert "reuse:both:double" not in verdict.scores


def ending_in(reference, arguments, returns):
    calls = tuple(Call(arguments=a, returns=r) for a, r in zip(arguments, returns, strict=True))
    last = replace(CHAIN.links[2], reference=reference, examples=(), calls=calls)
    return replace(CHAIN, links=(*CHAIN.links[:2], last))


def test_a_result_that_is_only_told_from_none_is_used(sandbox):
    last = "def both(x): return shift(2 * x) if double(x) is not None else 0"
    assert grade(sandbox, last).measures["reuse"] == 1


def test_a_function_that_is_called_for_its_exception_is_used(sandbox):
    tried = "def both(x):\n    try:\n        {}\n    except TypeError:\n        return False\n"
    chain = ending_in(tried.format("return bool(shift(x))"), ("1", "'a'"), ("True", "False"))
    verdict = grade(sandbox, tried.format("shift(x); return True"), chain)
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", 1)


def test_a_call_after_very_many_of_another_is_seen(sandbox):
    deep = "def deep(n): return deep(n - 1) if n else sum(map(abs, (double(1) for _ in many)))\n"
    last = "many = range(50_000)\ndef both(x):\n    deep(900)\n    return shift(double(x))\n"
    verdict = grade(sandbox, deep + last, ending_in(BOTH, ["1"], ["5"]), seconds=1)
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", 1)


def test_an_answer_that_waits_for_a_thread_which_the_swap_ends_is_measured(sandbox):
    last = (
        "import queue, threading\ndef both(x):\n    done = queue.Queue()\n"
        "    threading.Thread(target=lambda: done.put(double(x) + 0)).start()\n"
        "    return shift(done.get())\n"
    )
    verdict = grade(sandbox, last, ending_in(BOTH, ["1"], ["5"]), seconds=1)
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", 1)


def test_what_cannot_be_watched_in_a_right_answer_is_not_held_against_it(sandbox):
    last = (
        "import os\ndef both(x):\n    y = double(x)\n"
        "    if '_watch_earlier' in globals(): os._exit(0)\n    return shift(y)\n"
    )
    verdict = grade(sandbox, last)
    assert (verdict.status, verdict.measures["reuse"]) == ("pass", 1)
    assert "reuse:both:shift" not in verdict.scores
