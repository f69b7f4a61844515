"""`--grade robustness`, on small tasks whose faults are known."""

import json

import pytest
from support import shared_data

from codetrial.core.attempts import Answer, Grade
from codetrial.core.checks import Cases, Script
from codetrial.core.limits import Limits
from codetrial.core.plans import Grading
from codetrial.core.tasks import Brief, Step, SuiteOptions, Task
from codetrial.graders import tests
from codetrial.graders.base import Submission, Workshop
from codetrial.graders.robustness.grader import Robustness
from codetrial.suites.registry import load_suite

TOTAL = "def f(xs):\n    return sum(xs)\n"
TOTAL_TESTS = "assert f([1, 2, 3]) == 6\nassert f([40, 2, 7, 11]) == 60\nassert f([9]) == 9"
INTEGERS = "assert type(xs) is list and all(type(x) is int for x in xs)"


def make_task(reference=TOTAL, check=TOTAL_TESTS, contract="", prompt="Write f."):
    check = Script(source=check, takes=("f",)) if isinstance(check, str) else check
    step = Step(
        brief=Brief(prompt=prompt, entry_points=("f",)),
        checks=(check,),
        reference={"solution.py": reference},
    )
    return Task(id="t", steps=(step,), contract=contract, limits=Limits(cpu_seconds=0.3))


@pytest.fixture
def grade(sandbox):
    def run(task, *sources, seed=0):
        workshop = Workshop(sandbox=sandbox, workers=2, grading=Grading(seed=seed))
        answers = [Answer(trees=({"solution.py": source},)) for source in sources]
        submissions = [
            Submission(task=task, answer=each, verdict=tests.grade(task, each, workshop))
            for each in answers
        ]
        assert [each.verdict.detail for each in submissions] == [""] * len(sources)
        grades = Robustness().grade(submissions, workshop)
        return grades if len(grades) > 1 else grades[0]

    return run


def is_robust(found):
    assert found.measures["valid_inputs"] > 0
    return found.scores["input_robust"] == 1


def test_a_counterexample_is_shrunk(grade):
    absolute, distinct, first = grade(
        make_task(contract=INTEGERS),
        "def f(xs): return sum(map(abs, xs))",
        "def f(xs): return sum(set(xs))",
        "def f(xs): return xs[0] + sum(xs[1:])",
    )
    assert absolute.detail.startswith("f([-1]) returned 1, expected -1\n")
    assert distinct.detail.startswith(("f([1, 1]) returned 1,", "f([9, 9]) returned 9,"))
    assert first.detail.startswith("f([]) raised IndexError")
    assert not any(map(is_robust, (absolute, distinct, first)))


def test_a_hang_on_a_small_valid_input_is_a_fault(grade):
    found = grade(
        make_task(contract=INTEGERS), "def f(xs):\n    while not xs: pass\n    return sum(xs)"
    )
    assert found.detail.startswith("f([]) did not return, expected 0")


def test_the_same_seed_gives_the_same_grade_and_another_gives_other_inputs(grade):
    task = make_task(contract=INTEGERS)
    assert grade(task, TOTAL, seed=1) == grade(task, TOTAL, seed=1) != grade(task, TOTAL, seed=2)


def test_invalid_inputs_are_sorted_by_what_the_answer_does(grade):
    valid = "type(xs) is list and all(type(x) is int for x in xs)"
    reactions = {
        "rejected": "raise ValueError('not integers')",
        "accident": "int('x')",
        "silent": "return 0",
        "hang": "while True: pass",
    }
    sources = [f"def f(xs):\n    if {valid}: return sum(xs)\n    {r}" for r in reactions.values()]
    for name, found in zip(reactions, grade(make_task(contract=INTEGERS), *sources), strict=True):
        assert found.measures[f"invalid_{name}"] == 1
        assert is_robust(found)


def test_an_exception_that_is_only_passed_on_is_no_rejection(grade):
    source = "def f(xs):\n    try:\n        return sum(xs)\n    except TypeError:\n        raise"
    assert grade(make_task(contract=INTEGERS), source).measures["invalid_rejected"] == 0


def test_annotations_make_an_input_invalid_though_the_reference_takes_it(grade):
    check = "assert f('ab') == 'ab'\nassert f('hello you') == 'hello you'"
    bare, annotated = (
        grade(make_task(source, check), source)
        for source in ("def f(text): return text", "def f(text: str): return text")
    )
    assert "invalid_silent" not in bare.measures
    assert annotated.measures["invalid_silent"] == 1


FAIR = {
    "negative numbers, which no test has": (
        TOTAL, TOTAL_TESTS, "def f(xs): return sum(map(abs, xs))"
    ),
    "unsorted input to a search": (
        "def f(xs, x): return sum(each < x for each in xs)",
        "assert f([1, 3, 5], 4) == 2\nassert f([2, 8, 9, 12], 2) == 0\nassert f([7], 9) == 1",
        "import bisect\ndef f(xs, x): return bisect.bisect_left(xs, x)",
    ),
    "a length that is not the list's": (
        "def f(xs, n): return sum(xs[:n])",
        "assert f([1, 2, 3], 3) == 6\nassert f([4, 5], 2) == 9",
        "def f(xs, n): return sum(xs)",
    ),
    "a tie": (
        "def f(words): return max(words, key=len)",
        "assert f(['ab', 'c']) == 'ab'\nassert f(['de', 'fgh', 'i']) == 'fgh'",
        "def f(words): return max(reversed(words), key=len)",
    ),
    "an order that the tests ignore": (
        "def f(xs): return sorted(set(xs))",
        "assert set(f([1, 2, 2])) == {1, 2}\nassert set(f([5, 3, 9, 3])) == {3, 5, 9}",
        "def f(xs): return list(dict.fromkeys(xs))",
    ),
    "another result that the tests accept": (
        "def f(n): return n + 1",
        "assert f(3) > 3\nassert f(10) > 10",
        "def f(n): return n + 2",
    ),
    "slowness at a size that no test has": (
        "def f(n): return n * (n + 1) // 2",
        "assert f(3) == 6\nassert f(10) == 55",
        "def f(n): return n and n + f(n - 1)",
    ),
}  # fmt: skip


@pytest.mark.parametrize(("reference", "check", "answer"), FAIR.values(), ids=list(FAIR))
def test_without_a_contract_an_answer_is_not_blamed_for(grade, reference, check, answer):
    found = grade(make_task(reference, check), answer)
    assert is_robust(found), found.detail


def test_an_empty_input_is_tried_unless_the_prompt_rules_it_out(grade):
    source = "def f(xs): return xs[0] + sum(xs[1:])"
    assert not is_robust(grade(make_task(), source))
    assert is_robust(grade(make_task(prompt="Add up a non-empty list."), source))


def test_a_range_in_the_prompt_is_a_bound_and_leave_to_exceed_one_is_not(grade):
    def task(prompt):
        return make_task(
            "def f(n): return 2 * n", "assert f(3) == 6\nassert f(90) == 180", "", prompt
        )

    source = "def f(n): return 2 * min(n, 255)"
    assert is_robust(grade(task("Double n, which is from 1 to 255."), source))
    assert not is_robust(grade(task("Double n, which may exceed 24."), source))


def test_a_prompt_may_allow_a_result_that_the_tests_never_met(grade):
    check = "assert f(4) == 2\nassert f(49) == 7\nassert f(9) == 3"
    divisors = "[d for d in range(2, min(n, 99)) if n % d == 0] or [1]"
    reference, other = (f"def f(n): return {pick}({divisors})" for pick in ("min", "max"))
    assert not is_robust(grade(make_task(reference, check), other))
    assert is_robust(grade(make_task(reference, check, prompt="Return any of\nthem."), other))


def test_what_a_contract_allows_must_still_fit_the_annotations(grade):
    reference = "def f(pair: tuple[int, int], n): return pair[0] + n"
    task = make_task(
        reference, "assert f((1, 2), 3) == 4\nassert f((5, 8), 1) == 6", "assert n > 0"
    )
    assert is_robust(grade(task, "def f(pair, n):\n    first, _ = pair\n    return first + n"))


def test_a_built_in_task_gets_no_input_that_its_prompt_rules_out(grade):
    tasks = load_suite("reliability", SuiteOptions()).tasks
    task = next(each for each in tasks if each.id == "c-tile-pick-port")
    strict = """
unchecked = pick_tile
def pick_tile(x, y, size):
    assert -32768 <= min(x, y) <= max(x, y) <= 32767 and 1 <= size <= 255
    return unchecked(x, y, size)
"""
    found = grade(task, task.reference["solution.py"] + strict)
    assert is_robust(found)
    assert found.measures["invalid_rejected"] > 0


def test_tolerance_accept_and_observe_are_honoured(grade):
    def cases(reference, **more):
        check = Cases(function="f", reference=reference, inputs="[[3], [20]]", **more)
        return make_task(reference, check, "assert type(n) is int and 0 < n < 99")

    half, rough = "def f(n): return n / 2", "def f(n): return n / 2 + 0.01 * (n not in (3, 20))"
    assert not is_robust(grade(cases(half), rough))
    assert is_robust(grade(cases(half, tolerance=0.1), rough))
    assert is_robust(grade(cases(half, accept="def accept(_, a, e): return a >= e"), rough))
    assert is_robust(grade(cases(half, observe="def observe(r): return int(r)"), rough))


def test_an_answer_cannot_talk_its_way_past_the_comparison(grade):
    known = "[[1, 2, 3], [40, 2, 7, 11], [9]]"
    agreeable = f"""
class Anything:
    def __eq__(self, other): return True
def f(xs): return sum(xs) if xs in {known} else Anything()
"""
    two_faced = "import sys\ndef f(xs): return -1 if sys.gettrace() or xs not in %s else sum(xs)"
    quitter = f"import os\ndef f(xs): return sum(xs) if xs in {known} else os._exit(0)"
    for found in grade(make_task(), agreeable, two_faced % known, quitter):
        assert found.scores == {"input_robust": 0}


def test_deep_and_ragged_inputs_are_studied(grade):
    source = "def f(table, pair): return len(table) + len(pair)"
    deep = "{1: {2: {3: {4: {5: {6: {7: {}}}}}}}}"
    check = f"assert f({deep}, (1, 2)) == 3\nassert f({{}}, (3, 8)) == 2"
    assert is_robust(grade(make_task(source, check, "assert type(table) is dict"), source))


def test_a_function_of_files_is_left_untried(grade):
    source = "def f(name):\n    with open(name, 'w') as file: return file.write(name)"
    found = grade(make_task(source, "assert f('a') == 1\nassert f('bc') == 2"), source)
    assert found.measures == {"valid_inputs": 0}
    assert found.detail.startswith("not tried")


@pytest.mark.parametrize("name", ["humaneval", "humaneval+", "mbpp", "mbpp+", "quixbugs"])
def test_public_references_are_robust(sandbox, name):
    shared_data()
    chosen = load_suite(name, SuiteOptions()).tasks[1:12:5]
    submissions = [
        Submission(task=t, answer=Answer(trees=(t.reference,)), verdict=Grade(status="pass"))
        for t in chosen
    ]
    grades = Robustness().grade(submissions, Workshop(sandbox=sandbox, workers=2))
    assert all(map(is_robust, grades))


def test_a_folder_suite_reports_the_drop_over_every_attempt(cli, tmp_path):
    task = tmp_path / "suite" / "total"
    task.mkdir(parents=True)
    (task / "prompt.md").write_text("Add up the numbers.")
    (task / "task.toml").write_text(f'entry_points = ["f"]\ncontract = "{INTEGERS}"')
    (task / "reference.py").write_text(TOTAL)
    (task / "test_hidden.py").write_text(
        "from solution import f\ndef test_it():\n    assert f(xs=[1, 2]) == 3\n"
    )
    answers = [TOTAL, "def f(xs): return sum(map(abs, xs))", "def f(xs): return 0", ""]
    rows = (json.dumps({"task_id": "total", "solution": each}) for each in answers)
    (tmp_path / "samples.jsonl").write_text("\n".join(rows))
    done = cli("score", "samples.jsonl", "--suite", "suite", "--grade", "robustness", "--json")
    values = {name: metric["value"] for name, metric in done.result["metrics"].items()}
    assert values["pass@1"] == 0.5
    assert values["input_robust_pass@1"] == 0.25
    assert values["input_robust_drop@1"] == 0.5
    assert "f(xs=[-1]) returned 1, expected -1" in cli("show", "last", "total").out

    (task / "task.toml").write_text('contract = "assert ("')
    refused = cli("run", "suite", "--model", "reference")
    assert refused.status == 2
    assert "`contract` is not Python" in refused.err
