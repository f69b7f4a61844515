"""`reuse` counts only an earlier function that is really put to work."""

import os

import pytest
from chains.samples import BOTH, CHAIN, DOUBLE, GIVEN, SHIFT, task_of
from msgspec.structs import replace
from support import old_python

from codetrial.core.attempts import Answer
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
