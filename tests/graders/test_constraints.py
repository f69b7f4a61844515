import gc
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from codetrial.core.checks import BANNABLE_SYNTAX, Constraint
from codetrial.graders.constraints import check_constraint

CASES = [
    ("banned_imports", "re", "import os, re as r", False),
    ("banned_imports", "os.path", "def f():\n    from os import path", False),
    ("banned_imports", "re", "__import__('re')", False),
    ("banned_imports", "re", "import reprlib", True),
    ("banned_imports", "re", "if __name__ == '__main__':\n    import re", True),
    ("banned_calls", "sorted", "order = sorted\norder([])", False),
    ("banned_calls", "sorted", "import builtins\nbuiltins.sorted([])", False),
    ("banned_calls", "itertools.groupby", "from itertools import groupby as g\ng([])", False),
    ("banned_calls", "itertools.groupby", "from itertools import *\ngroupby([])", False),
    ("banned_calls", ".sort", "def f(x): x.copy().sort()", False),
    ("banned_calls", "max", "def f(max): return max + 1  # max()", True),
    ("banned_calls", "float", "def f(x: float) -> float: return isinstance(x, float)", True),
    ("banned_calls", "max", "class A:\n    def max(self): return max(self.x)", False),
    ("banned_calls", "max", "class A:\n    def max(self): return 1\nA().max()", True),
    ("banned_calls", "max", "class A:\n    @max.setter\n    def max(self, x): ...", True),
    ("banned_calls", "max", "def max(x): return x\nmax(1)", True),
    ("banned_syntax", "recursion", "def exp(x):\n    from math import exp\n    exp(x)", True),
    ("banned_syntax", "for", "[x for x in ()]", True),
    ("banned_syntax", "if", "[x for x in () if x]", False),
    ("banned_syntax", "recursion", "def a(): b()\ndef b(): a()", False),
    ("banned_syntax", "recursion", "f = lambda n: n and f(n - 1)", False),
    ("banned_syntax", "recursion", "def f(x): return map(lambda y: f(y), x)", False),
    ("banned_syntax", "recursion", "class A:\n    def go(self): self.go()", False),
    ("banned_syntax", "recursion", "class A:\n    def len(self): return len(self.x)", True),
    ("banned_syntax", "recursion", "def f(r):\n    def f(x): return x\n    return f(r)", True),
    ("signature", "def f(a, *, b=1)", "def f(a: int, *, b: int = 1) -> int: ...", True),
    ("signature", "def f(a, *, b=1)", "def f(a, b=1): ...", False),
    ("signature", "def f(a: int) -> str", "def f(a: int): ...", False),
    ("max_lines", "2", 'def f():\n    """Why.\n    """\n    # So.\n\n    return 1', True),
    ("max_lines", "2", "def f():\n    return (\n        1)", False),
    ("max_lines", "2", "a = 1; ''\nb = 2; ''\nc = 3; ''", False),
    ("max_lines", "2", "a = 1\rb = 2\rc = 3", False),
]


@pytest.mark.parametrize(("rule", "value", "source", "obeyed"), CASES)
def test_a_rule_is_checked_on_the_source(rule, value, source, obeyed):
    result = check_constraint(Constraint(rule=rule, values=(value,)), source)
    assert result.status == ("pass" if obeyed else "fail")


def test_every_kind_of_syntax_can_be_banned():
    rule = Constraint(rule="banned_syntax", values=BANNABLE_SYNTAX)
    assert check_constraint(rule, "def f(): return 1").status == "pass"
    assert check_constraint(rule, "def f(:").status == "compile_error"


def test_answers_can_be_checked_on_many_threads():
    """Python 3.11.7's parser fails where another thread parses during a collection."""
    rule = Constraint(rule="banned_syntax", values=("for",))

    def check(depth):
        return check(depth - 1) if depth else check_constraint(rule, "x = [(1, 2)]\n" * 300).status

    gc.callbacks.append(lambda *_: time.sleep(0.001))
    try:
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(check, range(16))) == {"pass"}
    finally:
        gc.callbacks.pop()
