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
    (
        "banned_calls",
        "max",
        "class A:\n  max = property()\n  @max.setter\n  def max(s, x): ...",
        True,
    ),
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
    ("max_lines", "1", "def f(): return 1\nif __name__ == '__main__':\n    f()", True),
    ("max_lines", "1", "def f(): return 1\nif '__main__' == __name__:\n    f()", True),
    ("banned_imports", "re", "from importlib import *\nN = 're'\nimport_module(name=N)", False),
    ("banned_imports", "re", "load = __import__\nload('re')", False),
    ("banned_imports", "re", "import sys\nsys.modules['re']", False),
    ("banned_imports", "re", "from .re import x", True),
    ("banned_imports", "heapq", "from _heapq import heappush", False),
    ("banned_imports", "os.path", "import os\nos.path.join('a')", False),
    ("banned_imports", "time", "from datetime import time\ntime(1)", True),
    ("banned_imports", "string", "def f(string): return string.lower()", True),
    ("banned_syntax", "import", "re = __import__('re')", False),
    ("banned_syntax", "if", "match 1:\n    case x if x: pass", False),
    ("banned_calls", "sorted", "def g(sorted): ...\ndef f(x): return map(sorted, x)", False),
    ("banned_calls", "sorted", "def f(x, sorted=sorted): ...", False),
    ("banned_calls", "sorted", "sorted = sorted", False),
    ("banned_calls", "sorted", "getattr(__import__('builtins'), 'sorted')([])", False),
    ("banned_calls", "sorted", "sorted = lambda x: x\nsorted([])", True),
    ("banned_calls", "format", "def f(x, format): return format(x)", True),
    ("banned_calls", "itertools.tee", "import itertools\nit = itertools\nit.tee([])", False),
    ("banned_calls", ".sort", "def f(x): getattr(x, 'sort')()", False),
    ("banned_calls", ".center", "class A:\n    center = 1\nA.center + 1", True),
    ("banned_calls", "float", "REAL = (int, float)\nisinstance(1, REAL) or type(1) is float", True),
    ("banned_calls", "int", "def f(x): return x[int('1')]", False),
    ("banned_calls", "int", "match 1:\n    case int(): pass", True),
    ("signature", "def f(a, *, b=1)", "def f(a, *, b=1): ...\ndef f(a, b=1): ...", False),
    ("signature", "def f(a, *, b=1)", "def f(*a):\n    def f(a, *, b=1): ...", False),
    ("signature", "def f(a, b=12)", "BITS = 12\ndef f(a, b=BITS): ...", True),
    ("signature", "def f(a, b=12)", "BITS = 10\ndef f(a, b=BITS): ...", False),
    ("signature", "def f(a: int)", "def f(a: 'int'): ...", True),
]
RECURSIVE = [
    "def f(n): return g(n)\ng = f",
    "def f(n): return BY_TYPE[type(n)](n)\ndef g(n): return f(n[0])\nBY_TYPE = {list: g}",
    "def f(n):\n    for test, g in RULES: g(n)\nRULES = [(list, lambda n: f(n))]",
    "def f(n): return sorted(n, key=f)",
    "def each(g, n): return [g(x) for x in n]\ndef f(n): return each(f, n)",
    "from functools import *\nf: object = cache(lambda n: f(n - 1))",
    "(lambda f: f(f, 3))(lambda again, n: again(again, n - 1))",
    "@singledispatch\ndef f(x): ...\n@f.register\ndef _(x: list): f(x[0])",
    "class N:\n    def __init__(s, d): s.kids = [N(x) for x in d]",
    "class N:\n    def size(s): return [k.size() for k in s.kids]\n[N() for _ in 'ab']",
    "class W:\n    def go(self, x): f(x)\ndef f(x):\n    w = W()\n    w.go(x)",
    "class A:\n    def a(self): self.b()\nclass B(A):\n    def b(self): self.a()",
    "class A:\n    def __init__(s): s.t = [s.go]\n    def go(s): s.t[0]()",
    "class A:\n    @property\n    def size(self): return self.size",
]
ITERATIVE = [
    "def f(n):\n    f.calls += 1\n    return f.__name__",
    "def f(x):\n    def go(n): todo.append((go, n))\n    todo = [(go, x)]\n    todo.pop()[0](1)",
    "def go(n): later(lambda: go(n))\ndef later(step): todo.append(step)",
    "def each(g, n): return map(g, n)\ndef f(n): return each(lambda r: each(str, r), n)",
    "def f(x): return x\nold = f\ndef f(x): return old(x)",
    "class W:\n    def fetch(self): return self.remote.fetch()\nW().fetch()",
    "class S:\n    def pop(self): return self.items.pop()\n[S() for _ in 'ab']",
    "class A:\n    @property\n    def x(s): ...\n    @x.setter\n    def x(s, v): print(s.x)",
]
CASES += [("banned_syntax", "recursion", each, each in ITERATIVE) for each in RECURSIVE + ITERATIVE]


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
