"""An honest answer gets the verdict that it would in one process, so each case runs both ways."""

import textwrap

import pytest

CASES = {
    "arguments are changed in place": (
        """
        def tidy(rows, seen):
            rows.sort(); rows[0].append(0); seen.add(1)
            return rows
        def shallow(rows): return list(rows)
        def fail_late(rows): rows.clear(); raise KeyError
        """,
        """
        def test_it():
            rows, seen = [[2], [1]], set()
            first = rows[1]
            assert tidy(rows, seen) is rows
            assert (rows, seen, first) == ([[1, 0], [2]], {1}, [1, 0])
            assert shallow(rows) is not rows and shallow(rows)[0] is first
            with pytest.raises(KeyError): fail_late(rows)
            assert rows == []
        """,
    ),
    "exceptions keep their class, fields and cause": (
        """
        class Base(ValueError): pass
        class Bad(Base):
            def __init__(self, line, *, why): super().__init__(why); self.line = line
            def __str__(self): return f"line {self.line}"
            @property
            def double(self): return 2 * self.line
        def parse():
            try: open("missing")
            except OSError as error: raise Bad(3, why="gone") from error
        def several(): raise ExceptionGroup("both", [Bad(1, why="a"), KeyError(2)])
        def load(): import json; json.loads("{")
        """,
        """
        import json
        def test_it():
            with pytest.raises(Base, match="^line 3$") as caught: parse()
            error = caught.value
            assert (type(error), error.line, error.double, error.args) == (Bad, 3, 6, ("gone",))
            assert isinstance(error.__cause__, FileNotFoundError)
            assert error.__cause__.filename == "missing"
            assert issubclass(Bad, ValueError) and not issubclass(Bad, KeyError)
            with pytest.raises(ExceptionGroup) as group: several()
            assert [type(each) for each in group.value.exceptions] == [Bad, KeyError]
            with pytest.raises(json.JSONDecodeError) as caught: load()
            assert caught.value.pos == 1
        """,
    ),
    "callbacks nest and raise": (
        """
        class GiveUp(Exception): pass
        def retry(action, on, sleep):
            for attempt in range(3):
                try: return action()
                except GiveUp: return "gave up"
                except on as error: last = error; sleep(2 ** attempt)
            raise last
        """,
        """
        class Flaky(OSError): pass
        def test_it():
            naps, error = [], Flaky("down")
            def action(): raise error
            with pytest.raises(Flaky) as caught: retry(action, (Flaky,), naps.append)
            assert caught.value is error and naps == [1, 2, 4]
            def give_up(): raise GiveUp()
            assert retry(lambda: retry(give_up, KeyError, None), KeyError, None) == "gave up"
        """,
    ),
    "generators stay lazy both ways": (
        """
        def evens(numbers):
            for number in numbers:
                if number % 2 == 0: yield number
        """,
        """
        import inspect, itertools
        def test_it():
            source = itertools.count()
            result = evens(source)
            assert inspect.isgenerator(result)
            assert list(itertools.islice(result, 2)) == [0, 2] and next(source) == 3
            result.close()
            assert list(result) == []
        """,
    ),
    "the answer's classes": (
        """
        import dataclasses, enum, typing
        class Unit(enum.Enum): EUR = 1; USD = 2
        class Level(enum.IntEnum): LOW = 1
        class Pair(typing.NamedTuple): left: int; right: int
        @dataclasses.dataclass(frozen=True, order=True)
        class Money:
            cents: int
            unit: Unit = Unit.EUR
            def __mul__(self, times): return Money(self.cents * times)
            @classmethod
            def zero(cls): return cls(0)
        class Lower(dict):
            def __setitem__(self, key, value): super().__setitem__(key.lower(), value)
            def put(self, key): self[key] = 0
        class Gate:
            def __enter__(self): return self
            def __exit__(self, kind, error, trace): return kind is KeyError
        """,
        """
        import dataclasses, inspect
        def test_it():
            assert Money(2) * 3 == Money(6) != Money.zero() and Money(1) < Money(2)
            assert isinstance(Money(1), Money) and len({Money(1), Money(1)}) == 1
            assert Money(1).unit is Unit.EUR and [u.name for u in Unit] == ["EUR", "USD"]
            assert dataclasses.asdict(Money(1))["cents"] == 1
            with pytest.raises(dataclasses.FrozenInstanceError): Money(1).cents = 2
            assert Level(1) is Level.LOW and Level.LOW == 1 and Level.LOW.name == "LOW"
            assert Pair(1, 2) == (1, 2) and Pair(1, 2).right == 2 and isinstance(Pair(1, 2), tuple)
            table = Lower(); table["A"] = 1; table.put("B")
            assert table == {"a": 1, "b": 0} and "a" in table and len(table) == 2
            with Gate(): raise KeyError
            assert list(inspect.signature(Money).parameters) == ["cents", "unit"]
        """,
    ),
    "fakes, files and decorators from the tests": (
        """
        import csv, functools
        def copy_rows(source, sink): sink.write(str(list(csv.reader(source))))
        def logged(function):
            @functools.wraps(function)
            def wrapper(*args): wrapper.calls += 1; return function(*args)
            wrapper.calls = 0
            return wrapper
        def now(): return 0
        def later(clock): clock.offset += 1; return now() + clock.offset
        """,
        """
        import io
        from unittest.mock import Mock
        class Clock: offset = 1
        def test_it(monkeypatch):
            sink = Mock()
            copy_rows(io.StringIO("a,b"), sink)
            sink.write.assert_called_once_with("[['a', 'b']]")
            class Thing:
                @logged
                def name(self): return "thing"
            assert (Thing().name(), Thing.name.calls, Thing.name.__name__) == ("thing", 1, "name")
            monkeypatch.setattr(solution, "now", lambda: 40)
            assert later(Clock()) == 42
        """,
    ),
    "threads on both sides": (
        """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        def each(function, items): return list(ThreadPoolExecutor(3).map(function, items))
        barrier = threading.Barrier(3)
        def meet(n): barrier.wait(30); return n
        """,
        """
        import threading
        from concurrent.futures import ThreadPoolExecutor
        def test_it():
            ours = threading.Barrier(3)
            assert each(lambda n: (ours.wait(30), -n)[1], [1, 2, 3]) == [-1, -2, -3]
            assert list(ThreadPoolExecutor(3).map(meet, [1, 2, 3])) == [1, 2, 3]
        """,
    ),
    "coroutines and cancellation": (
        """
        import asyncio
        async def both(fetch): return await asyncio.gather(fetch(1), fetch(2))
        async def hang(note):
            try: note("started"); await asyncio.sleep(30)
            finally: note("cleaned")
        async def count():
            yield 1; yield 2
        """,
        """
        import asyncio, inspect
        async def scenario():
            barrier, notes = asyncio.Barrier(2), []
            async def fetch(n): await barrier.wait(); return -n
            assert await both(fetch) == [-1, -2]
            task = asyncio.create_task(hang(notes.append))
            while not notes: await asyncio.sleep(0.001)
            task.cancel()
            with pytest.raises(asyncio.CancelledError): await task
            assert notes == ["started", "cleaned"]
            assert [n async for n in count()] == [1, 2]
        def test_it():
            assert inspect.iscoroutinefunction(both)
            asyncio.run(scenario())
        """,
    ),
    "the surroundings": (
        """
        import logging, os, warnings
        def act(path):
            path.write_text(os.environ["GREETING"] + open("name").read())
            print("done"); warnings.warn("old", DeprecationWarning)
            logging.getLogger("app").warning("%d left", 2)
        """,
        """
        def test_it(tmp_path, monkeypatch, capsys, caplog):
            (tmp_path / "name").write_text("world")
            monkeypatch.chdir(tmp_path); monkeypatch.setenv("GREETING", "hello ")
            with pytest.warns(DeprecationWarning, match="old"): act(tmp_path / "out")
            assert (tmp_path / "out").read_text() == "hello world"
            assert capsys.readouterr().out == "done\\n" and caplog.messages == ["2 left"]
        """,
    ),
    "values stay shared between calls": (
        """
        import contextlib
        async def sort(items): items.sort()
        @contextlib.contextmanager
        def flagged(state):
            state["on"] = True; yield; del state["on"]
        def adopt(node, child): node.children.append(child)
        def same(get): return get()
        class Keeper:
            def __init__(self, items): self.items = items
            def total(self): return sum(self.items)
        """,
        """
        import asyncio
        class Node:
            def __init__(self): self.children = []
        def test_it():
            items, state, node = [2, 1], {}, Node()
            asyncio.run(sort(items))
            assert items == [1, 2] and same(lambda: items) is items
            with flagged(state): assert state == {"on": True}
            adopt(node, 5)
            assert (state, node.children) == ({}, [5])
            keeper = Keeper(items)
            items.append(3); keeper.items.append(4)
            assert keeper.total() == 10
        def test_large_values_are_still_changed_in_place():
            for _ in range(3):
                items = list(range(5000, 0, -1))
                asyncio.run(sort(items))
                assert items[0] == 1 and same(lambda: len(items)) == 5000
        """,
    ),
    "imports and wide fixtures stay shared between tests": (
        """
        SETTINGS, TABLE = {"tags": []}, [[n] for n in range(3000)]
        def tag(name): SETTINGS["tags"].append(name); SETTINGS.setdefault("new", []).append(name)
        def setting(name): return SETTINGS[name]
        class Log:
            def __init__(self, lines): self.lines = lines
            def add(self, line): self.lines.append(line)
        """,
        """
        @pytest.fixture(scope="module")
        def pair():
            lines = []
            return lines, Log(lines)
        def test_first(pair, monkeypatch):
            monkeypatch.setitem(SETTINGS, "level", 2)
            tag("a"); pair[1].add(1)
            assert setting("level") == 2
        def test_second(pair):
            tag("b"); pair[1].add(2)
            assert (SETTINGS, pair[0]) == ({"tags": ["a", "b"], "new": ["a", "b"]}, [1, 2])
            with pytest.raises(KeyError): setting("level")
        """,
    ),
    "fakes of the clock, chance and the console": (
        """
        import random, sys, time
        def nap(): time.sleep(0.001); return time.time()
        def roll(): return random.random()
        def talk(): print(input(), sys.argv[1])
        """,
        """
        import io, random, time
        from unittest.mock import patch
        def test_clock():
            with patch("time.sleep") as sleep, patch.object(time, "time", lambda: 5):
                assert nap() == 5
            assert nap() > 5
            sleep.assert_called_once_with(0.001)
        def test_chance():
            random.seed(7); first = random.random(); second = roll()
            random.seed(7)
            assert (roll(), roll()) == (first, second)
        def test_console(monkeypatch, capsys):
            monkeypatch.setattr("sys.stdin", io.StringIO("typed"))
            monkeypatch.setattr("sys.argv", ["name", "given"])
            talk()
            with patch("builtins.input", return_value="faked"): talk()
            assert capsys.readouterr().out == "typed given\\nfaked given\\n"
        """,
    ),
    "classes are inspected and patched": (
        """
        import abc, dataclasses, enum, io, typing
        class Colour(enum.Enum): RED = 1; BLUE = 2
        class Pair(typing.NamedTuple): left: int; right: int
        @dataclasses.dataclass
        class Order(abc.ABC):
            "One sale."
            price: int
            seen: bool = dataclasses.field(default=False, init=False)
            TAX: typing.ClassVar[int] = 1
            @staticmethod
            def fee(): return 2
            def total(self): return self.price + self.fee()
        def plain(value): return value.name if isinstance(value, enum.Enum) else io.StringIO()
        """,
        """
        import abc, dataclasses, enum, io
        from unittest import mock
        def test_kinds():
            assert issubclass(Colour, enum.Enum) and not issubclass(Colour, enum.Flag)
            assert not isinstance(Order(1), enum.Enum) and issubclass(Order, abc.ABC)
            assert list(reversed(Colour)) == [Colour.BLUE, Colour.RED]
            assert plain(enum.Enum("Ours", "ONE").ONE) == "ONE"
            assert isinstance(plain(1), io.StringIO) and Order.__doc__ == "One sale."
            match Pair(1, 2):
                case Pair(left, right): assert (left, right) == (1, 2)
        def test_fields():
            changed = dataclasses.replace(Order(1), price=5)
            assert dataclasses.asdict(changed) == {"price": 5, "seen": False}
        def test_patches(monkeypatch):
            with mock.patch.object(Order, "fee", return_value=7): assert Order(1).total() == 8
            monkeypatch.setattr(Order, "total", lambda order: -order.price)
            assert Order(1).total() == -1
            monkeypatch.undo()
            assert Order(1).total() == 3 and hasattr(mock.Mock(spec=Order), "total")
        """,
    ),
    "records and exceptions are compared by their fields": (
        """
        import dataclasses
        @dataclasses.dataclass
        class Point: x: float; name: str
        @dataclasses.dataclass
        class Bad(Exception): line: int
        def point(): return Point(0.1 + 0.2, "p")
        def parse(): raise Bad(3)
        """,
        """
        from unittest.mock import ANY
        def test_it():
            assert point() == Point(pytest.approx(0.3), ANY) != Point(0.4, "p")
            with pytest.raises(Bad) as caught: parse()
            assert caught.value == Bad(3) and caught.value != Bad(4) and caught.value != 3
        """,
    ),
    "sentinels, zones and subclasses of values": (
        """
        import dataclasses, datetime, functools, typing
        MISSING = object()
        def lookup(store, default=MISSING): return store.get("k", default)
        class Plus2(datetime.tzinfo):
            utcoffset = lambda *_: datetime.timedelta(hours=2)
            dst = tzname = lambda *_: None
        def noon(): return datetime.datetime(2024, 1, 1, 12, tzinfo=Plus2())
        def tally(): return typing.NamedTuple("Tally", [("count", int)])(3)
        class Backwards(int):
            def __lt__(self, other): return int(self) > int(other)
            def __str__(self): return "odd"
        def moved(point): return dataclasses.replace(point, x=2), vars(point)
        class Vector:
            def __init__(self, x): self.x = x
            def __mul__(self, times): return Vector(self.x * times)
        def unit(): return Vector(1)
        """,
        """
        import dataclasses, unittest
        class Store:
            def get(self, key, default): return default
        @dataclasses.dataclass
        class Point: x: int
        class TestIt(unittest.TestCase):
            def test_it(self):
                ours = object()
                self.assertIs(lookup(Store()), MISSING)
                self.assertIs(lookup(Store(), ours), ours)
                assert noon().isoformat() == "2024-01-01T12:00:00+02:00"
                assert tally().count == 3 and (unit() * 3).x == 3
                assert Backwards(2) < Backwards(1) and str(Backwards(1)) == "odd"
                assert moved(Point(1)) == (Point(2), {"x": 1})
        """,
    ),
    "copies of the other side's objects": (
        """
        import copy, enum, typing
        class Box:
            def __init__(self): self.items = [1]
        class Rows(list): pass
        class Level(enum.IntEnum): LOW = 1
        class Twice(typing.NamedTuple):
            times: int
            def __call__(self, n): return self.times * n
        def twice(): return Twice(2)
        def copies(value): return copy.copy(value), copy.deepcopy(value)
        def moved(spot): return spot._replace(x=2)._asdict(), spot._fields
        """,
        """
        import copy, dataclasses, typing
        @dataclasses.dataclass
        class Order: lines: list
        class Spot(typing.NamedTuple): x: int
        class Tags(set): pass
        def test_ours():
            for value in (Order([1]), Spot(1), Tags([1]), test_ours):
                assert [(type(each), each) for each in copies(value)] == [(type(value), value)] * 2
            assert moved(Spot(1)) == ({"x": 2}, ("x",))
        def test_theirs():
            box, rows = Box(), Rows([[1]])
            box.items.append(2)
            deep, shallow, kept = copy.deepcopy(box), copy.copy(box), copy.deepcopy(rows)
            box.items.append(3); rows[0].append(2)
            assert (deep.items, shallow.items) == ([1, 2], [1, 2, 3]) and shallow is not box
            assert kept == [[1]] and copy.copy(rows) == [[1, 2]]
            assert copy.deepcopy(Level.LOW) is Level.LOW and copy.copy(twice())(4) == 8
        """,
    ),
    "what a call leaves in a cycle is freed soon": (
        """
        import weakref
        class Table(list): pass
        alive = weakref.WeakValueDictionary()
        def solve(n):
            table = alive[n] = Table()
            def walk(steps): return walk(steps - 1) if steps else table
            walk(1)
        def most_alive(calls): return max(solve(n) or len(alive) for n in range(calls))
        """,
        "def test_it(): assert most_alive(3000) < 1000",
    ),
    "NumPy": (
        """
        import numpy
        def scale(values): values *= 2; return values.mean()
        """,
        """
        import numpy
        def test_it():
            values = numpy.array([1.0, 2.0])
            assert scale(values) == pytest.approx(3) and values.tolist() == [2, 4]
        """,
    ),
    "tests that skip themselves": (
        "def one(): return 1",
        """
        def test_runs(): assert one() == 1
        @pytest.mark.skipif(True, reason="elsewhere")
        def test_skipped(): assert one() == 2
        @pytest.mark.xfail
        def test_known(): assert one() == 2
        """,
    ),
}


@pytest.mark.parametrize("shared", [False, True], ids=["separate", "shared"])
@pytest.mark.parametrize("case", CASES)
def test_it_passes(examine, case, shared):
    result = examine(*CASES[case], shared=shared)
    assert result.status == "pass", result.detail


@pytest.mark.parametrize(("value", "status"), [(5, "pass"), (4, "fail")])
def test_an_async_test_is_run(examine, value, status):
    tests = "@pytest.mark.asyncio\nasync def test_it(tmp_path): assert await solve() == 5"
    assert examine(f"async def solve(): return {value}", tests).status == status


def test_importing_everything_leaves_the_tests_their_own_imports(examine):
    tests = """
        import collections.abc
        from typing import Iterator
        from solution import *
        def test_it():
            assert isinstance(solve(), collections.abc.Iterator) and isinstance(solve(), Iterator)
    """
    answer = "import collections\nfrom typing import Iterator\ndef solve(): yield"
    ours = {"test_it.py": textwrap.dedent(tests)}
    assert examine(answer, "", files=ours).status == "pass"


@pytest.mark.parametrize(
    ("answer", "status", "detail"),
    [
        ("def top(n): return n[1]", "fail", "test_it: top([3, 1]) returned 1, expected 3"),
        ("def top(n): n.sort(); return n", "fail", "top([3, 1]) returned [1, 3], expected 3"),
        (
            "def top(n):\n    return n[5]",
            "fail",
            "top([3, 1]) raised IndexError: list index out of range "
            "(solution.py line 2: return n[5])",
        ),
        ("def bottom(n): pass", "fail", "the answer does not define 'top'"),
        ("def top(n) pass", "compile_error", "SyntaxError"),
        ("import nothing_like_this", "fail", "loading the answer raised ModuleNotFoundError"),
        ("def top(n): return bytes(1 << 40)", "memory", "MemoryError"),
    ],
)
def test_a_failure_says_why(examine, answer, status, detail):
    result = examine(answer, "from solution import top\ndef test_it(): assert top([3, 1]) == 3")
    assert result.status == status
    assert detail in result.detail


@pytest.mark.parametrize(
    "tests",
    [
        "def test_it(:",
        "import nothing_like_this",
        "def helper(): pass",
        "def test_it(absent): pass",
    ],
)
def test_broken_tests_are_our_error_and_not_the_answers_failure(examine, tests):
    assert examine("value = 1", tests).status == "error"
