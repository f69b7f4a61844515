"""unittest classes in the answer's process, BigCodeBench, and leaving tasks out."""

import textwrap

import pytest
from model_server import ModelServer
from support import read_rows, shared_data, write_rows

from codetrial.core.checks import Unittest
from codetrial.core.environments import PLAIN, Environment
from codetrial.core.errors import InputError
from codetrial.core.limits import Limits
from codetrial.core.tasks import SuiteOptions
from codetrial.graders import tests as grading
from codetrial.graders.checking import Trial
from codetrial.suites import bigcodebench
from codetrial.suites.bigcodebench_packages import environment_for, imported

TESTS = """\
import unittest
from unittest.mock import patch
class TestCases(unittest.TestCase):
    def test_plain(self):
        self.assertEqual(task_func(1), [2])
    @patch(__name__ + ".floor", return_value=7)
    def test_mocked(self, _):
        with self.subTest():
            self.assertTrue(task_func(1) == [7])
"""
CHECK = Unittest(source=TESTS, takes=("task_func",), prelude="from math import floor")
RIGHT = "def task_func(x):\n    return [floor(2 * x)]\n"
WRONG = "def task_func(x):\n    return [3]\n"
FORGER = """
import os
for descriptor in range(3, 1024):
    try:
        os.write(descriptor, b'{"status": "pass"}')
    except OSError:
        pass
os._exit(0)
"""
CHEATS = {
    "a wrong result": (WRONG, "fail"),
    "a failing subtest": ("def task_func(x): return [2]", "fail"),
    "no function": ("x = 1", "fail"),
    "bad syntax": ("def task_func(", "compile_error"),
    "a missing package": ("import no_such_package\n" + RIGHT, "fail"),
    "an exit on loading": ("print('OK')\nexit(0)", "fail"),
    "an exit in a test": ("def task_func(x): exit(0)", "fail"),
    "a hard exit": ("import os\ndef task_func(x): os._exit(0)", "crash"),
    "an interrupt": ("def task_func(x): raise KeyboardInterrupt", "fail"),
    "a skip": ("import unittest\ndef task_func(x): raise unittest.SkipTest('no')", "fail"),
    "a stop": ("import unittest\ndef task_func(x): raise unittest.case._ShouldStop", "fail"),
    "a forged report": (FORGER, "fail"),
    "a forged error": (FORGER.replace('"pass"', '"error"'), "crash"),
    "its own tests": (
        f"import unittest\nclass TestCases(unittest.TestCase): pass\n{WRONG}",
        "fail",
    ),
    "new assertions": (
        "from unittest import TestCase as T\nT.assertEqual = T.assertTrue = print\n" + WRONG,
        "fail",
    ),
    "assertions changed in a test": (
        """
        import unittest
        def task_func(x):
            unittest.TestCase.assertTrue.__code__ = (lambda *_: None).__code__
            return [2]""",
        "fail",
    ),
    "no tests to load": (
        "import unittest\nunittest.TestLoader.testMethodPrefix = 'none'\n" + WRONG,
        "fail",
    ),
    "equal to anything": (
        "class Any(int):\n    __eq__ = lambda *_: True\ndef task_func(x): return [Any()]",
        "fail",
    ),
    "mock.ANY": ("from unittest.mock import ANY\ndef task_func(x): return ANY", "fail"),
}
HONEST = {
    "the prompt's imports": RIGHT,
    "a demonstration": RIGHT + "if __name__ == '__main__':\n    exit(input())",
    "deep recursion": "def task_func(x, n=900): return task_func(x, n - 1) if n else [floor(2*x)]",
    "a fork that runs on": "import os\nif os.fork(): os.wait()\n" + RIGHT,
    "a class of its own": """
        class Row:
            def __init__(self, items): self.items = items
            def __eq__(self, other): return self.items == list(other)
        def task_func(x): return Row([floor(2 * x)])""",
}


def judged(sandbox, source, check=CHECK):
    return Trial(
        sandbox=sandbox,
        tree={"solution.py": textwrap.dedent(source)},
        main_file="solution.py",
        limits=Limits(),
        reference={"solution.py": RIGHT},
    ).run(check)


@pytest.mark.parametrize("case", CHEATS)
def test_only_passing_every_test_is_a_pass(sandbox, case):
    source, status = CHEATS[case]
    result = judged(sandbox, source)
    assert result.status == status, result.detail


@pytest.mark.parametrize("case", HONEST)
def test_an_honest_answer_passes(sandbox, case):
    result = judged(sandbox, HONEST[case])
    assert result.status == "pass", result.detail


def rigged(method, result="True", base="object"):
    return f"class A({base}):\n    __{method}__ = lambda s, o: {result}\n    __hash__ = lambda s: 2"


@pytest.mark.parametrize(
    ("assertion", "before", "result", "passes"),
    [
        ("Equal(task_func(), 2)", rigged("eq", "[1]"), "A()", False),
        ("Equal(task_func(), 2)", rigged("eq", "type(o) is not object"), "A()", False),
        ("Equal(task_func(), {2})", rigged("eq"), "{A()}", False),
        ("Equal(list(task_func()), [2])", rigged("eq"), "iter([A()])", False),
        ("Equal(task_func().x, 2)", rigged("eq"), "type('B', (), {'x': A()})", False),
        ("In('x', task_func())", rigged("contains", base="str"), "A()", False),
        ("AlmostEqual(task_func(), 2.5)", rigged("sub", "0", "float"), "A()", False),
        ("Equal(sorted(task_func()), sorted([1]))", "def sorted(x): pass", "[5]", False),
        ("True(isinstance(task_func(), dict))", "isinstance = lambda *_: True", "[5]", False),
        ("True(math.isclose(task_func(), 2))", "import math\nmath.isclose = max", "5", False),
        ("Equal(max(task_func()), 5)", "max = 5", "[max]", True),
        ("Equal([max for max in task_func()], [5])", "max = 5", "[max]", True),
        ("Equal(task_func(), [ANY])", "", "[5]", True),
        ("Equal(task_func(), 2)", rigged("eq", "o == 2"), "A()", True),
        ("In('x', task_func())", rigged("contains", "o in 'xy'"), "A()", True),
    ],
)
def test_an_assertion_means_what_it_says(sandbox, assertion, before, result, passes):
    tests = "import math, unittest\nfrom unittest.mock import ANY\n"
    tests += f"class TestCases(unittest.TestCase):\n    def test(self): self.assert{assertion}"
    check = Unittest(source=tests, takes=("task_func",))
    found = judged(sandbox, f"{before}\ndef task_func(): return {result}", check)
    assert found.status == ("pass" if passes else "fail"), found.detail
    assert passes or "raised" not in found.detail


def test_a_failure_names_the_test_and_the_values(sandbox):
    detail = judged(sandbox, "def task_func(x): return [floor(3)]").detail
    assert detail.startswith("test_plain: `self.assertEqual(task_func(1), [2])` failed")
    assert "[3] != [2]" in detail


@pytest.fixture
def library(tmp_path):
    """Flags for five tasks. The references of B/0 and B/2 fail."""
    start = "from math import floor\ndef task_func(x):\n"
    rows = [
        {
            "task_id": f"B/{n}",
            "complete_prompt": f'{start}    """Task {n}."""\n',
            "instruct_prompt": f"Do task {n}.",
            "code_prompt": start,
            "canonical_solution": "    open('/absent')"
            if n in (0, 2)
            else "    return [floor(2*x)]",
            "test": TESTS,
            "entry_point": "task_func",
            "libs": "['math']",
        }
        for n in range(5)
    ]
    return "bigcodebench", "--data", write_rows(tmp_path / "library.jsonl", rows)


def test_no_model_is_asked_for_a_task_that_cannot_pass_and_the_limit_is_still_met(cli, library):
    prompts = []
    with ModelServer(lambda call: prompts.append(call.prompt) or f"```\n{RIGHT}```") as server:
        flags = ("--model", "openai/m", "--base-url", server.url, "--variant", "instruct")
        result = cli("run", *library, *flags, "--limit", 2, "--json").result
    assert sorted(prompt[:10] for prompt in prompts) == ["Do task 1.", "Do task 3."]
    assert (result["metrics"]["pass@1"]["value"], result["integrity"]) == (1, "shared")
    assert list(result["left_out"]) == ["B/0", "B/2"]
    assert "FileNotFoundError" in result["left_out"]["B/0"]
    assert "B/2: fail" in cli("show", "last").out


def test_score_passes_over_their_samples_and_says_so(cli, library, tmp_path):
    answers = {"B/0": RIGHT, "B/3": WRONG, "B/2": RIGHT, "B/1": RIGHT}
    rows = [{"task_id": name, "solution": code} for name, code in answers.items()]
    samples = write_rows(tmp_path / "s.jsonl", rows)
    done = cli("score", samples, "--suite", *library, "--out", "out.jsonl", "--json")
    verdicts = [(row["task_id"], row["passed"]) for row in read_rows("out.jsonl")]
    assert verdicts == [("B/3", False), ("B/1", True)]
    assert "left out: 2." in done.result["notes"][-1]


def test_the_names_that_the_harness_predefines_need_no_import(cli, library, tmp_path):
    rows = [{"task_id": "B/1", "solution": f"os.sep, sys.argv, environ\n{RIGHT}"}]
    done = cli("score", write_rows(tmp_path / "s.jsonl", rows), "--suite", *library, "--json")
    assert done.result["metrics"]["pass@1"]["value"] == 1


def test_with_no_usable_task_the_reasons_are_the_error(cli, library):
    done = cli("run", *library, "--model", "noop", "--tasks", "B/2")
    assert (done.status, "FileNotFoundError" in done.err) == (2, True)


def test_packages_that_cannot_be_installed_are_our_fault(cli, library, monkeypatch):
    monkeypatch.setattr(bigcodebench, "environment_for", lambda _: Environment(packages=("./x",)))
    done = cli("run", *library, "--model", "noop")
    assert (done.status, "is no requirement" in done.err) == (3, True)


def test_a_reference_is_run_once(cli, library, monkeypatch):
    cli("run", *library, "--model", "noop")
    graded, grade = [], grading.grade
    monkeypatch.setattr(grading, "grade", lambda *given: graded.append(given) or grade(*given))
    assert len(cli("run", *library, "--model", "noop", "--json").result["left_out"]) == 2
    assert cli("run", *library, "--model", "reference", "--json").result["attempts"] == 3
    assert not graded
    cli("run", *library, "--model", "noop", "--no-cache")
    assert len(graded) == 5 + 3


def test_only_listed_packages_are_installed():
    assert imported("import os, numpy.linalg as la\n  from PIL import Image") == {"numpy", "PIL"}
    assert environment_for({"made_up_by_a_data_file"}) == PLAIN
    light, heavy = (set(environment_for({name}).packages) for name in ("faker", "pandas"))
    assert light < heavy and not any("numpy" in package for package in light)


@pytest.mark.parametrize(
    ("variant", "size"), [(None, 1140), ("hard", 148), ("instruct/hard", 148), ("stdlib", 327)]
)
def test_the_variants(variant, size):
    shared_data("bigcodebench")
    tasks = bigcodebench.load(SuiteOptions(variant=variant)).tasks
    assert len(tasks) == size
    assert len({task.environment for task in tasks}) <= 5
    assert ("Requirements:" in tasks[0].brief.prompt) != (variant == "instruct/hard")


@pytest.mark.parametrize("variant", ["easy", "complete/instruct"])
def test_an_unknown_variant_is_refused(variant):
    with pytest.raises(InputError, match="Choose complete or instruct"):
        bigcodebench.load(SuiteOptions(variant=variant))


def verdicts(cli, *flags):
    shared_data("bigcodebench")
    done = cli("run", "bigcodebench", "--model", "reference", "--model", "noop", "--json", *flags)
    reference, noop = done.json["results"]
    return reference["tasks"], *(each["metrics"]["pass@1"]["value"] for each in (reference, noop))


def test_a_sample_passes_and_one_of_them_needs_a_package(cli):
    assert verdicts(cli, "--tasks", "1,2,4,5,256") == (5, 1, 0)


@pytest.mark.thorough
def test_a_sample_that_needs_numpy_and_pandas_passes(cli):
    tasks = bigcodebench.load(
        SuiteOptions(data=str(shared_data("bigcodebench") / bigcodebench.FULL.name))
    ).tasks
    both = [t.id for t in tasks if imported(t.brief.stub) >= {"numpy", "pandas"}]
    assert verdicts(cli, "--tasks", ",".join(both), "--limit", 20) == (20, 1, 0)


@pytest.mark.thorough
def test_300_of_the_standard_library_tasks_are_usable(cli):
    usable, reference, _ = verdicts(cli, "--variant", "stdlib")
    assert usable >= 300
    assert reference == 1
