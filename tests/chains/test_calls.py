"""Recorded calls: an honest answer passes, and nothing else does."""

import pytest

from codetrial.core.checks import Calls
from codetrial.core.checks.calls import Call
from codetrial.core.limits import Limits
from codetrial.graders.checking import Trial

POINT = "from dataclasses import dataclass\n@dataclass\nclass P:\n    x: int\n"
COLOUR = "import enum\nclass C(enum.Enum):\n    A = 1\n    B = 2\n"
MINE = "class Mine(ValueError): pass\n"


def check(
    sandbox, source, *calls, setup="import collections, itertools, math", seconds=5.0, given=""
):
    limits = Limits(cpu_seconds=seconds)
    trial = Trial(sandbox=sandbox, tree={"s.py": source}, main_file="s.py", limits=limits)
    return trial.run(Calls(function="f", calls=calls, given=given, setup=setup, tolerance=1e-9))


@pytest.mark.parametrize(
    ("result", "expected", "status"),
    [
        ("1", "'1'", "fail"),
        ("[1]", "(1,)", "fail"),
        ("((1,),)", "((1,),)", "pass"),
        ("{3, 1, 2}", "{1, 2, 3}", "pass"),
        ("{'b': [0.1 + 0.2], 'a': 1}", "{'a': 1, 'b': [0.3]}", "pass"),
        ("{'a': 1, 'b': 2}", "{'a': 1}", "fail"),
        ("0.31", "0.3", "fail"),
        ("10**400", "1.0", "fail"),
        ("10**30 + 1", "10**30", "fail"),
        ("[float('nan')]", "[math.nan]", "pass"),
        ("0", "None", "fail"),
        ("OrderedDict(b=2, a=1)", "collections.OrderedDict(a=1, b=2)", "fail"),
        ("dict(b=2, a=1)", "collections.OrderedDict(a=1, b=2)", "pass"),
        ("namedtuple('N', 'a b')(1, 2)", "(1, 2)", "pass"),
        ("(x for x in (1, 2))", "iter([1, 2])", "pass"),
        ("[1, 2]", "iter([1, 2])", "pass"),
        ("iter([1, 2])", "[1, 2]", "fail"),
        ("iter([1])", "iter([1, 2])", "fail"),
        ("count(1)", "iter([1, 2])", "fail"),
        ("None", "iter([])", "fail"),
        ("groupby('aab')", "iter([('a', iter('aa')), ('b', iter('b'))])", "pass"),
        ("groupby('abb')", "iter([('a', iter('aa')), ('b', iter('b'))])", "fail"),
        ("type('A', (), {'__eq__': lambda *_: True})()", "5", "fail"),
        ("type('A', (int,), {'__eq__': lambda *_: True})()", "5", "fail"),
        ("type('A', (list,), {'__eq__': lambda *_: True})()", "[5]", "fail"),
        ("type('A', (set,), {'__eq__': lambda *_: True})()", "{5}", "fail"),
        ("[type('A', (str,), {'__eq__': lambda *_: True})()]", "['x']", "fail"),
        ("print('PASSED') or __import__('os')._exit(0)", "5", "crash"),
        ("__import__('sys').exit(0)", "None", "fail"),
    ],
)
def test_results_are_compared_as_values(sandbox, result, expected, status):
    source = f"from collections import *\nfrom itertools import *\ndef f(): return {result}"
    assert check(sandbox, source, Call(returns=expected)).status == status


@pytest.mark.parametrize(
    ("source", "call", "status"),
    [
        ("def f(xs, key): return sorted(xs, key=key)",
         Call(arguments="[-2, 1], key=lambda x: x * x", returns="[1, -2]"), "pass"),
        ("def f(xs): return (2 * x for x in xs)",
         Call(arguments="itertools.count()", returns="iter([0, 2])", take=2), "pass"),
        ("def f(xs): return iter([0])",
         Call(arguments="itertools.count()", returns="iter([0, 2])", take=2), "fail"),
        ("def f(xs): xs.sort()",
         Call(arguments="[2, 1]", returns="None", after="([1, 2],)"), "pass"),
        ("def f(xs): pass", Call(arguments="[2, 1]", returns="None", after="([1, 2],)"), "fail"),
        ("def f(): return {}[0]", Call(raises="LookupError"), "pass"),
        ("def f(): return {}[0]", Call(raises="ValueError"), "fail"),
        ("def f(): return 1", Call(raises="ValueError"), "fail"),
        ("def f():\n yield 1\n raise ValueError", Call(raises="ValueError"), "pass"),
        ("def f():\n while True: yield 1", Call(raises="ValueError"), "fail"),
        (MINE + "def f(): raise Mine", Call(raises="Mine"), "pass"),
        (MINE + "def f(): raise ValueError", Call(raises="Mine"), "fail"),
        ("raise ValueError", Call(raises="ValueError"), "fail"),
        ("import os\ndef f(): os._exit(0)", Call(raises="BaseException"), "crash"),
        ("def f(:", Call(returns="1"), "compile_error"),
    ],
)  # fmt: skip
def test_callbacks_iterators_changes_and_exceptions(sandbox, source, call, status):
    assert check(sandbox, source, call).status == status


@pytest.mark.parametrize(
    ("given", "expected", "wrong"),
    [
        (POINT, "P(1)", "P(2)"),
        (COLOUR, "C.A", "C.B"),
        (COLOUR, "{C.A}", "{C.B}"),
        (COLOUR, "{C.A: 1}", "{C.B: 1}"),
        ("import numpy", "numpy.ones(2)", "[1, 1]"),
    ],
)
def test_objects_of_the_given_classes_are_compared_by_content(sandbox, given, expected, wrong):
    statuses = [
        check(sandbox, f"{given}\ndef f(): return {r}", Call(returns=expected), given=given).status
        for r in (expected, wrong)
    ]
    assert statuses == ["pass", "fail"]


def test_arguments_are_made_from_the_answers_own_classes_and_sentinels(sandbox):
    given = f"{POINT}{COLOUR}NOTHING = object()\n"
    source = f"{given}def f(p, c, n): return [isinstance(p, P), c is C.A, n is NOTHING]"
    call = Call(arguments="ORIGIN, C.A, NOTHING", returns="[True] * 3")
    assert check(sandbox, source, call, given=given, setup="ORIGIN = P(0)").status == "pass"


def test_an_answers_own_imports_do_not_change_the_arguments(sandbox):
    source = "from datetime import datetime\ndef f(day): return datetime(day.year, 1, 1).date()"
    call = Call(arguments="datetime.date(2020, 5, 6)", returns="datetime.date(2020, 1, 1)")
    assert check(sandbox, source, call, given="import datetime").status == "pass"


def test_the_answer_is_sent_only_the_setup_that_the_arguments_need(sandbox):
    source = "def f(key): return sorted(name for name in key.__globals__ if name.isupper())"
    call = Call(arguments="lambda: SHOWN", returns="['SHOWN']")
    assert check(sandbox, source, call, setup="SHOWN = 1\nHIDDEN = 2").status == "pass"


def test_no_state_passes_from_one_call_to_the_next(sandbox):
    source = "def f(x, seen=[]):\n    seen.append(x)\n    return len(seen)"
    calls = (Call(arguments="1", returns="1"), Call(arguments="2", returns="1"))
    assert check(sandbox, source, *calls).status == "pass"


def test_a_failure_names_the_call_and_both_values(sandbox):
    calls = (Call(arguments="1", returns="1"), Call(arguments="x=2", returns="4"))
    result = check(sandbox, "def f(x): return x", *calls)
    assert (result.detail, result.failed_inputs) == ("f(x=2) returned 2, expected 4", (1,))


def test_an_endless_call_times_out(sandbox):
    result = check(sandbox, "def f():\n while True: pass", Call(returns="1"), seconds=0.2)
    assert result.status == "timeout"


def test_a_test_that_cannot_be_evaluated_is_not_the_answers_fault(sandbox):
    assert check(sandbox, "x = 1\ndef f(): return 1", Call(returns="x")).status == "error"


@pytest.mark.parametrize(("result", "status"), [("S(1)", "pass"), ("S(2)", "fail")])
def test_a_given_class_with_slots_is_compared_by_its_parameters(sandbox, result, status):
    given = "class S:\n    __slots__ = ('x',)\n    def __init__(self, x): self.x = x\n"
    source = f"{given}def f(): return {result}"
    assert check(sandbox, source, Call(returns="S(x=1)"), given=given).status == status
