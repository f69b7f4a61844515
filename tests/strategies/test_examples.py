import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import shared_data

from codetrial.core.tasks import Brief, Step, SuiteOptions, Task
from codetrial.graders.base import Workshop
from codetrial.graders.tests import grade_checks
from codetrial.strategies.examples import visible_examples
from codetrial.suites.registry import load_suite


def brief(prompt, **more):
    return Brief(prompt=prompt, entry_points=("f",), **more)


def sources(*briefs):
    return [check.source for check in visible_examples(briefs)]


@pytest.mark.parametrize(
    "text",
    [
        ">>> f([1], 'a')\n(2, 'b')\nMore prose.",
        ">>> f([1],\n...   'a')\n(2,\n 'b')",
        ">>> f([1], 'a') == (2, 'b')",
        "assert f([1], 'a')==(2, 'b')",
        "f([1], 'a') == (2, 'b')",
        "* f([1], 'a') => (2, 'b')  # a remark",
        'f([1], "a") ➞ (2, "b")',
        "f([\n  1,\n], 'a')==>(2, 'b')",
        "f([1], 'a') # returns (2, 'b')",
        "So `f([1], 'a')` should return `(2, 'b')`.",
        "f([1], 'a') = 1 + 1 = (2, 'b')",
        "For x = [1], y = 'a' the output should be (2, 'b')",
        "Input:\n  x : [1]\n  y : 'a'\nOutput: (2, 'b')",
    ],
)
def test_each_style_of_example_is_read(text):
    assert sources(brief(text)) == ["assert f([1], 'a') == (2, 'b')"]


@pytest.mark.parametrize(
    "text",
    [
        "def f(x) -> None:",
        "def f() -> None:",
        "f(a) => False",
        "f(1) = 3\nf(n) = f(n - 1) + 1",
        "f(1) returns 2 or 3",
        "g(f(1)) == 2",
        "f(1) + f(2) == 3",
        "half(1) == 2",
        ">>> f(unknown)\n1",
        ">>> import pandas\n>>> f(1)\n1",
        ">>> f(1)  # doctest: +SKIP\n0.73",
        ">>> f(9)  # doctest: +ELLIPSIS\n'abc...z'",
        ">>> f(9)\n[0, 1, ..., 8]",
        "f(10) returns 1,000",
    ],
)
def test_what_is_no_example_gives_no_check(text):
    assert sources(brief(text)) == []


def test_a_label_inside_a_string_is_part_of_the_input():
    text = "Input: s = 'let x = 1; say: no'\nOutput: 2"
    assert sources(brief(text)) == ["assert f('let x = 1; say: no') == 2"]


def test_a_symptom_is_not_taken_for_what_is_wanted():
    symptom = "f(1) returns 3\n>>> f(2)\n5"
    start = {"solution.py": 'def f(x):\n    """\n    >>> f(1)\n    2\n    """\n    f(0) == 9\n'}
    assert sources(brief(symptom, files=start)) == ["assert f(1) == 2"]
    assert sources(brief("f(1) => 2"), brief(symptom)) == ["assert f(1) == 2"]


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("f() => [0.3, True]", "[0.1 + 0.2, True]", "[0.31, True]"),
        ("f() => true", "True", "False"),
        ("assert math.isclose(f(), 2)", "2.0", "3"),
        (">>> f()\nTraceback (most recent call last):\n  ...\nLookupError: no", "{}[1]", "1"),
        (">>> x = f()\n>>> x.append(1)\n>>> x\n[0, 1]", "[0]", "[]"),
        (">>> print(f())\nhello", "'hello'", "'bye'"),
        (">>> f()\nrange(0, 2)", "range(2)", "[0, 1]"),
    ],
)
def test_an_example_tells_right_from_wrong(sandbox, text, right, wrong):
    task = Task(id="t", steps=(Step(brief=brief(text)),))
    checks, workshop = visible_examples([task.brief]), Workshop(sandbox=sandbox, workers=1)
    for value, status in ((right, "pass"), (wrong, "fail")):
        tree = {"solution.py": f"def f():\n    return {value}\n"}
        assert grade_checks(task, checks, tree, workshop).status == status


PIECES = [*"f()[]{},'\"\\#=\n \0➞", "f(1)", " => ", ">>> ", "... ", "assert ", "1", "1.5", "yield",
          "nonlocal x", "x = ", "*", "Traceback", "Input: ", "\nOutput: ", '"""']  # fmt: skip


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=25).map("".join))
def test_any_text_gives_only_checks_that_compile(text):
    for source in sources(brief(f">>> f(1)\n1\n{text}")):
        compile(source, "example", "exec")


def test_references_fail_only_the_examples_that_are_wrong(sandbox):
    shared_data()
    workshop = Workshop(sandbox=sandbox, workers=1)
    tasks = load_suite("humaneval", SuiteOptions()).tasks
    examples = {task.id: visible_examples([task.brief]) for task in tasks}
    grades = {t.id: grade_checks(t, examples[t.id], t.reference, workshop) for t in tasks}
    assert sum(map(bool, examples.values())) == 153
    assert sum(map(len, examples.values())) == 441
    failing = [name for name, grade in grades.items() if grade.status != "pass"]
    assert failing == ["HumanEval/47", "HumanEval/116", "HumanEval/148"]


def test_every_mbpp_plus_prompt_gives_its_assertion():
    shared_data()
    for task in load_suite("mbpp+", SuiteOptions()).tasks:
        assert len(visible_examples([task.brief])) == 1, task.id
