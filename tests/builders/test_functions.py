import ast
import tomllib

import pytest
from model_server import ModelServer
from repository_support import commit, write_tree

from codetrial.builders.chains.modules import Module, Modules
from codetrial.builders.chains.recordings import Seen, Studio
from codetrial.builders.chains.statements import gives_away
from codetrial.builders.functions.dates import Dates
from codetrial.core.sources import Source
from codetrial.graders.base import Workshop
from codetrial.repositories.diffs import as_files
from codetrial.repositories.sources import Checkout
from codetrial.suites.folder.chains import read_chain

BASICS = '''\
import time
from dataclasses import dataclass

RATE = 3


@dataclass
class Box:
    size: int


def scale(x):
    """Multiply a number by the rate."""
    return x * RATE


def _shift(x):
    return x + 7


def is_even(n):
    """Whether a natural number is even."""
    return n == 0 or is_odd(n - 1)


def is_odd(n):
    """Whether a natural number is odd."""
    return n != 0 and is_even(n - 1)


def stamp(text):
    """Add the time to a text."""
    return f"{text} {time.time():.0f}"


def unseen_clock(x):
    """Add the current year to a number."""
    return x + int(getattr(time, "ti" + "me")() // 3e7)


def letters(text):
    """List the different letters of a text."""
    return list(set(text))


def always(x):
    """Say whether a value is fine."""
    return True


def told(x):
    """This gives `sorted(x, reverse=True)[0] + 1` back."""
    return sorted(x, reverse=True)[0] + 1


def grow(box: Box) -> Box:
    """Make a box that is one size larger."""
    return Box(box.size + 1)


def push(items, item):
    """Append an item to the list, in place."""
    items.append(item)
'''
USES = '''\
import itertools as it

from . import basics
from .basics import _shift as moved


def each_scaled(items, then=None, secret=False):
    """Yield each item scaled and shifted, passed through *then* if that is given.

    >>> list(each_scaled([1]))
    [10]
    """
    for item in it.chain(items):
        if item == "stop":
            return
        if secret or item is None:
            raise KeyError(item)
        value = moved(basics.scale(item))
        yield then(value) if then else value


def halve(n):
    """Give half of a number, rounded down.

    >>> halve(4)
    2
    >>> halve(19)
    9
    """
    return n // 2
'''
TESTS = """\
import itertools
import unittest

from shop.basics import *
from shop.uses import each_scaled


class All(unittest.TestCase):
    def test_plain(self):
        for n in (1, 2, 3):
            scale(n), is_even(n), stamp(str(n)), unseen_clock(n), always(n), told([n])
            grow(Box(n)), push([0], n), letters("abcdefghij"[n:])

    def test_lazy(self):
        step = 2
        list(each_scaled(iter([5, 6]), lambda x: x + step)), list(each_scaled([5], lambda x: -x))
        next(each_scaled(itertools.count()))
        list(each_scaled([1], lambda x: 0)), list(each_scaled([], secret=True))
        list(each_scaled([4, "stop"]))
        self.assertRaises(KeyError, list, each_scaled([None]))

    def test_failing(self):
        assert scale(1000) == 0
"""
PROJECT = {
    "pyproject.toml": '[project]\nname = "shop"\nversion = "1"\n',
    "src/shop/__init__.py": "",
    "src/shop/basics.py": BASICS,
    "src/shop/uses.py": USES,
    "tests/test_all.py": TESTS,
}


def chains_in(suite):
    return {
        file.parent.name.rpartition("-")[0]: read_chain(
            file.parent, tomllib.loads(file.read_text())
        )
        for file in suite.glob("*/task.toml")
    }


def build(cli, source, *flags):
    return cli("suite", "build", source, "--from", "functions", "--output", "suite", *flags)


def test_a_project_becomes_fair_chains(cli, tmp_path):
    commit(tmp_path / "shop", "Start", PROJECT, "2021-02-03T12:00:00Z")
    built = build(cli, "shop", "--json").json
    reasons = {each["name"].rpartition(".")[2]: each["reason"] for each in built["dropped"]}
    assert reasons.pop("letters").startswith("its results are not the same")
    assert reasons.pop("py").startswith("some of its tests fail: AssertionError")
    assert reasons == {
        "_shift": "it has no docstring (--model writes statements)",
        "stamp": "it depends on the clock: time.time",
        "unseen_clock": "it depends on the clock",
        "always": "all its recorded calls end alike, so a constant would pass",
        "told": "its docstring gives the code away",
    }
    chains = {name: chain for name, (_, chain) in chains_in(tmp_path / "suite").items()}
    assert set(chains) == {"scale", "is_even", "is_odd", "grow", "push", "each_scaled", "halve"}

    scale, each = chains["each_scaled"].links
    assert (scale.name, each.depends_on) == ("scale", ("scale",))
    given = chains["each_scaled"].given
    assert "RATE = 3" in given and "def _shift" in given and "scale" not in given
    assert "1000" not in [call.arguments for call in scale.calls]
    # Not the undocumented option, the word that only the code knows, or the unnamed exception.
    assert {(call.arguments, call.returns[:12], call.take) for call in each.calls} == {
        ("iter([5, 6]), lambda x: x + 2", "iter([24, 27", 0),
        ("[5], lambda x: -x", "iter([-22])", 0),
        ("[1], lambda x: 0", "iter([0])", 0),
        ("itertools.count(0)", "iter([7, 10,", 20),
    }
    (cycle,) = chains["is_even"].links
    assert cycle.together == ("is_odd",) and "number is odd" in cycle.statement
    assert chains["grow"].links[0].examples[0].returns.startswith("Box(size=")
    assert all(call.after for call in chains["push"].links[0].calls)
    (halve,) = chains["halve"].links
    assert ("halve(19)" not in halve.statement, halve.calls[0].arguments) == (True, "19")

    (task,) = [task["id"] for task in built["kept"] if task["steps"] == 2]
    run = ("run", "suite", "--tasks", task, "--json", "--model")
    assert cli(*run, "reference").result["metrics"]["pass@1"]["value"] == 1
    cheat = "```python\nfrom shop.basics import scale\nfrom shop.uses import each_scaled\n```"
    with ModelServer(lambda call: cheat) as server:
        cheated = cli(*run, "openai/any", "--base-url", server.url)
    assert cheated.result["metrics"]["pass@1"]["value"] == 0


def test_building_again_adds_what_is_new_with_its_own_date(cli, tmp_path):
    halve = USES[USES.index("def halve") :]
    commit(tmp_path / "lone", "Start", {"lone.py": halve}, "2021-02-03T12:00:00Z")
    third = halve.replace("halve", "third").replace("// 2", "// 3").replace("    2\n", "    1\n")
    both = f"{halve}\n\n{third.replace('    9', '    6')}"
    commit(tmp_path / "lone", "More", {"lone.py": both}, "2025-06-07T12:00:00Z")
    first = build(cli, "lone", "--json", "--since", "2025-01-01").json
    second = build(cli, "lone/lone.py", "--json").json
    kept = [(task["id"][:5], task["date"]) for built in (first, second) for task in built["kept"]]
    assert kept == [("third", "2025-06-07"), ("halve", "2021-02-03")]
    assert (second["version"], second["tasks"]) == ("2", 2)


def test_a_models_statement_is_used_unless_it_gives_the_code_away(cli, tmp_path):
    (tmp_path / "two.py").write_text(
        '"""\n>>> [(a(n), b(n)) for n in (1, 2)]\n[(3, 5), (7, 9)]\n"""\n'
        "def a(x):\n    return x * x + x + 1\n\ndef b(x):\n    return x * x + x + 3\n"
    )

    def reply(call):
        if "`a`" in call.prompt:
            return "Returns one more than the sum of a number and its square."
        return "It works like this one:\n\n```python\ndef other(y):\n    return 3 + y + y**2\n```"

    with ModelServer(reply) as server:
        built = build(cli, "two.py", "--json", "--model", "openai/any", "--base-url", server.url)
    (dropped,) = built.json["dropped"]
    assert dropped["name"] == "two.b" and "gave the code away" in dropped["reason"]
    assert chains_in(tmp_path / "suite")["a"][1].links[0].statement.startswith("Returns one more")


def test_a_project_that_the_sandbox_lends_is_taken_away_from_answers(cli, tmp_path):
    (tmp_path / "sortedcontainers.py").write_text(USES[USES.index("def halve") :])
    assert build(cli, "sortedcontainers.py").status == 0
    assert chains_in(tmp_path / "suite")["halve"][0].python


def test_a_task_keeps_the_longer_time_that_it_was_verified_with(cli, tmp_path):
    (tmp_path / "lone.py").write_text(USES[USES.index("def halve") :])
    build(cli, "lone.py", "--timeout", "30")
    assert chains_in(tmp_path / "suite")["halve"][0].timeout == 30


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"notes.txt": "Hello"}, "holds no Python module"),
        ({"lone.py": BASICS}, "has no tests or doctests"),
        ({"lone.py": BASICS, "test_it.py": "import absent"}, "'absent' (--package adds one)"),
    ],
)
def test_a_project_that_cannot_be_used_says_why(cli, tmp_path, files, message):
    commit(tmp_path / "project", "Start", files)
    finished = build(cli, "project")
    assert (finished.status, message in " ".join(finished.err.split())) == (2, True), finished


@pytest.mark.parametrize(
    ("text", "leaks"),
    [
        ("Adds up the squares of the items that are above the limit.", False),
        ("total = 0; for item in items: if item > limit: total += item * item; return total", True),
        ("s = 0\nfor v in vs:\n if v > m:\n  s += v * v\nreturn s", True),
    ],
)
def test_code_is_recognised_in_a_statement_under_other_names(text, leaks):
    source = "def f(items, limit):\n total = 0\n for item in items:\n  if item > limit:\n"
    (function,) = ast.parse(source + "   total += item * item\n return total").body
    assert gives_away(text, function) is leaks


AWKWARD = '''\
"""
>>> _ = [(greet(str(n)), tiny(n), is_two(n), year(n), year_of(n * 10**8)) for n in (2, 3, 4)]
>>> _ = capped(1), capped(2)
"""
import functools
import time


def loud(function):
    return functools.wraps(function)(lambda name: function(name).upper())


@loud
def greet(name):
    """Say hi to the name, in capitals."""
    return "hi " + name


def tiny(n):
    """The number times ten to the minus twenty."""
    return n * 1e-20


def is_two(n):
    """Whether the number is two."""
    return n == 2


def capped(n):
    """The number, but no more than ten."""
    return min(n, 10)


def year(n):
    """The current year plus the number."""
    return time.gmtime().tm_year + n


def year_of(seconds):
    """The year of a time, in UTC."""
    return time.gmtime(seconds).tm_year
'''


def test_awkward_functions_are_kept_or_dropped_for_the_right_reason(cli, tmp_path):
    hidden = "from lone import greet as hello\ndef twice(greet):\n    return 2 * hello(greet)\n"
    write_tree(tmp_path / "odd", {"lone.py": AWKWARD, "other.py": hidden})
    built = build(cli, "odd", "--json").json
    assert {each["name"]: each["reason"] for each in built["dropped"]} == {
        "lone.loud": "it has no docstring (--model writes statements)",
        "lone.tiny": "all its recorded calls end alike, so a constant would pass",
        "lone.capped": "all its recorded calls return an argument as it was",
        "lone.year": "it depends on the clock: time.gmtime()",
        "other.twice": "it needs two things of one name: greet",
    }
    links = {name: chain.links[0] for name, (_, chain) in chains_in(tmp_path / "suite").items()}
    assert set(links) == {"greet", "is_two", "year_of"}
    assert links["greet"].examples[0].returns == "'HI 2'"
    assert {call.returns for call in links["is_two"].calls} == {"True", "False"}


def test_a_call_that_outlasts_a_look_at_its_deadline_does_not_use_the_clock(sandbox):
    source = "import signal\ndef f(x):\n    signal.getsignal(signal.SIGALRM)()\n    return x\n"
    layout = Checkout(source=Source(), files=as_files({"m.py": source}), in_image=False).layout()
    modules = Modules([Module("m", "m.py", source)])
    studio = Studio(modules, layout, Workshop(sandbox=sandbox, workers=1))
    (case,) = studio.replay([Seen(event="call", path="m.py", name="f", arguments="1")])
    assert (case.outcome.returns, case.outcome.touches) == ("1", "")


def test_a_function_on_the_line_of_a_byte_order_mark_has_its_commits_date(tmp_path):
    source = "def f():\n    return 1\n"
    commit(tmp_path / "marked", "Start", {"m.py": "\ufeff" + source}, "2021-02-03T12:00:00Z")
    assert str(Dates(tmp_path / "marked").of(Module("m", "m.py", source), (0, 2))) == "2021-02-03"
