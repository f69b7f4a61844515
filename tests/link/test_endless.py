"""A loop is cut short only where it could never end."""

import sys
import textwrap

import pytest

from codetrial.core.checks import Script
from codetrial.core.environments import Environment
from codetrial.core.limits import Limits
from codetrial.graders.checking import Trial

LONG = 1_000_000
"""Rounds that last for several looks."""
LOOKED_AT_OFTEN = """
def hurry(s=__import__("_sig" + "nal")):
    ring = getattr(s, "getsig" + "nal")(s.SIGVTALRM)
    def again(*arguments):
        ring(*arguments)
        s.setitimer(s.ITIMER_VIRTUAL, 0.005)
    if callable(ring):
        getattr(s, "sig" + "nal")(s.SIGVTALRM, again)
        s.setitimer(s.ITIMER_VIRTUAL, 0.001)
hurry()
"""
"""Else a fast machine would finish before the first look."""

ENDLESS = {
    "nothing": "def f():\n    while True:\n        pass",
    "a fixed point": "def f(n='cba'):\n    while len(n) > 2:\n        n = ''.join(sorted(n))",
    "a longer circle": "def f(n=3):\n    while n != 9:\n        n = (n + 2) % 8",
    "tallies": """
        def f(n=3.5):
            count, total = 0, 0.0
            while n > 0:
                total += n
                count += 1
        """,
    "a helper and a table": """
        import math
        TABLE = {1: [2], 2: [1]}
        def step(n):
            return math.floor(max(each for each in TABLE[n]))
        def f(n=1):
            while n:
                n = step(n)
        """,
    "a list that changes back": """
        def f():
            queue = [1, 2, 3]
            for _ in range(5):
                while queue:
                    for each in range(2):
                        queue.append(queue.pop(0))
        """,
    "the outer of two": """
        def f():
            while True:
                n = 0
                while n < 3:
                    n = n + 1
        """,
    "an error that is caught": """
        def f():
            while True:
                try:
                    raise ValueError([1])
                except ValueError as error:
                    if not error.args[0].pop():
                        break
        """,
    "on loading": "n = 1\nwhile n:\n    n = -n\ndef f(): pass",
}

# In each, all that the loop's own variables show stays the same until it ends.
ENDING = {
    "a count that is read": f"""
        def f(n=0):
            while n < {LONG}:
                n += 1
        """,
    "an iterator": f"""
        def f():
            rest = iter([1] * {LONG})
            while next(rest, 0):
                pass
        """,
    "an outer for": f"""
        def f():
            for _ in [0] * {LONG}:
                again = True
                while again:
                    again = False
        """,
    "an inner for": f"""
        def f(again=True):
            while again:
                for _ in [0] * {LONG * 4}:
                    pass
                again = False
        """,
    "a generator expression in its head": f"""
        def f():
            while any(each for each in [0] * {LONG * 4} if each):
                pass
        """,
    "a comprehension in its head": f"""
        def f():
            while [each for each in [0] * {LONG * 4} if each]:
                pass
        """,
    "a loop that yields": f"""
        def ones():
            while True:
                yield 1
        def f():
            sum(map(min, ones(), range({LONG})))
        """,
    "many calls": f"""
        def once(n):
            while n:
                n = 0
        def f():
            list(map(once, [1] * {LONG}))
        """,
    "the clock": """
        from time import process_time
        def f():
            while process_time() < 0.3:
                pass
        """,
    "the clock under a pure name": """
        from time import process_time as abs
        def f():
            while abs() < 0.3:
                pass
        """,
    "the clock in a helper": """
        def now():
            import time
            return time.process_time()
        def f():
            while now() < 0.3:
                pass
        """,
    "the clock behind a decorator": """
        import time
        @(lambda function: function)
        def now():
            return time.process_time()
        def f():
            while now() < 0.3:
                pass
        """,
    "chance": """
        import random
        def f():
            while random.random() > 1e-7:
                pass
        """,
    "a global": f"""
        n = 0
        def step():
            global n
            n += 1
            return n < {LONG}
        def f():
            while step():
                pass
        """,
    "a closure": f"""
        def f(n=0):
            def done():
                return n > {LONG}
            while not done():
                n += 1
        """,
    "another's closure": f"""
        def counter(n=0):
            def step():
                nonlocal n
                n += 1
                return n < {LONG}
            return step
        def f(step=counter()):
            while step():
                pass
        """,
    "a default argument": f"""
        def step(count=[0]):
            count[0] += 1
            return count[0] < {LONG}
        def f():
            while step():
                pass
        """,
    "an attribute of a function": f"""
        def f():
            f.n = 0
            while f.n < {LONG}:
                f.n += 1
        """,
    "a bound method": f"""
        def f(take=([0] + [1] * {LONG * 2}).pop):
            while take():
                pass
        """,
    "a thread": """
        import threading, time
        def spin():
            while time.process_time() < 0.3:
                pass
            done.append(1)
        done = []
        def f():
            threading.Thread(target=spin).start()
            while not done:
                pass
        """,
    "a signal under another name": """
        s = __import__("sig" + "nal")
        done = []
        def f():
            getattr(s, "sig" + "nal")(s.SIGPROF, lambda *_: done.append(1))
            s.setitimer(s.ITIMER_PROF, 0.3)
            while not done:
                pass
        """,
    "a file that is closed by losing it": f"""
        def f(n=0):
            file = open("note", "w")
            file.write("kept")
            while n < {LONG}:
                n += 1
            file = None
            assert open("note").read() == "kept"
        """,
    "a list kept in math": f"""
        import math
        math.rest = [0] + [1] * {LONG}
        def f():
            while math.rest.pop():
                pass
        """,
    "an exception from outside": f"""
        def f():
            try:
                raise ValueError([0] + [1] * {LONG // 4})
            except ValueError:
                while True:
                    try:
                        raise
                    except ValueError as error:
                        if not error.args[0].pop():
                            break
        """,
    "a built-in that a comprehension hides": """
        import builtins, time
        builtins.now = time.process_time
        def f():
            [now for now in ()]
            while now() < 0.1:
                pass
        """,
    "a thread that starts during a look": """
        import sys, threading
        def f(done=[]):
            timer = threading.Timer(0.1, done.append, [1])
            while not done:
                while timer and not timer.tracing():
                    pass
                timer = timer and timer.start()
        threading.Timer.tracing = lambda self, rest=iter(range(2_000_000, -1, -1)): (
            sys.gettrace() or not next(rest)
        )
        """,
    "a generator that is closed by losing it": f"""
        def guard(closed):
            try:
                yield
            finally:
                closed[0] += 1
        def f(n=0, closed=[0]):
            while n < {LONG // 5}:
                held = None
                for _ in range(20):
                    assert closed[0] == n
                n += 1
                held = guard(closed)
                next(held)
        """,
    "a source that warns": f"""
        import warnings
        PATTERN = "\\d"
        def f(n=0):
            with warnings.catch_warnings(record=True) as seen:
                warnings.simplefilter("always")
                while n < {LONG}:
                    n += 1
            assert not seen
        """,
    "a full stack": f"""
        def dive(tries):
            n = 0
            try:
                dive(tries)
            except RecursionError:
                tries[0] += 1
                while n < {LONG}:
                    n += 1
        def f(tries=[0]):
            dive(tries)
            assert tries == [1]
        """,
    "a string that grows in place": f"""
        def build():
            text = "a" * 50_000_000
            for _ in range({LONG}):
                text += "b"
        def f(again=True):
            while again:
                again = build()
        """,
    "a class that is compared": f"""
        class Kind(type):
            def __eq__(self, other):
                asked.append(other)
            __hash__ = type.__hash__
        asked = []
        def f(n=0, thing=Kind("Thing", (), {{}})()):
            while n < {LONG}:
                n += 1
            assert not asked
        """,
    "variables that outlast a look": f"""
        def f(n=0, other=[1]):
            while n < {LONG}:
                n += 1
                while other[0] > n:
                    pass
            assert (n, other) == ({LONG}, [1])
        """,
}


@pytest.fixture(params=[None, pytest.param("3.13", marks=pytest.mark.thorough)])
def python(request, sandbox):
    if request.param:
        return sandbox.within(Environment(python=request.param))
    if sys.version_info[:2] == (3, 12):
        pytest.skip("Python 3.12 is never traced")
    return sandbox


def grade(sandbox, source, test="f()"):
    trial = Trial(
        sandbox=sandbox,
        tree={"solution.py": source},
        main_file="solution.py",
        limits=Limits(cpu_seconds=10),
    )
    return trial.run(Script(source=test, takes=("f",)))


@pytest.mark.parametrize("name", ENDLESS)
def test_a_loop_that_goes_round_in_a_circle_is_not_waited_for(python, name):
    result = grade(python, textwrap.dedent(ENDLESS[name]))
    assert (result.status, result.limit_hit) == ("timeout", None)
    assert result.detail.endswith("never ends: its loop keeps coming back to the same state")


@pytest.mark.parametrize("name", ENDING)
def test_a_long_loop_is_left_to_end(python, name):
    result = grade(python, textwrap.dedent(ENDING[name]) + LOOKED_AT_OFTEN)
    assert (result.status, result.detail) == ("pass", "")


@pytest.mark.parametrize(("rows", "parsed"), [(10, True), (10_000, False)])
def test_a_large_source_is_not_parsed_again(python, rows, parsed):
    source = f"""
        import ast, time
        TABLE = [{"(1, 2), " * rows}]
        parsed = []
        ast.parse = lambda *given, parse=ast.parse: parsed.append(1) or parse(*given)
        def f():
            while not parsed and time.process_time() < 0.5:
                pass
            return bool(parsed)
        """
    result = grade(python, textwrap.dedent(source) + LOOKED_AT_OFTEN, f"assert f() is {parsed}")
    assert (result.status, result.detail) == ("pass", "")
