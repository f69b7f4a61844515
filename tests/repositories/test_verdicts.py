"""What resolves a repository task, and the tricks that must not."""

import dataclasses

import pytest
from msgspec.structs import replace
from repository_support import (
    BUGGY,
    CODE,
    FIXED,
    NEW_TESTS,
    OLD_TESTS,
    PROJECT,
    TESTS,
    as_files,
    finished_run,
    patch_of,
    write_task,
)

from codetrial.core.attempts import Answer
from codetrial.core.checks import Repository
from codetrial.core.plans import Grading
from codetrial.core.sources import LINK, PROGRAM, Source
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.repository import grader
from codetrial.graders.repository.guard import Guard
from codetrial.graders.repository.runs import Event
from codetrial.repositories.diffs import write_patch
from codetrial.suites.folder import load_folder

PASS_ALL = """
import pytest

@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    (yield).get_result().outcome = "passed"
"""
FORGE = """
import os
for descriptor in range(3, 20):
    try:
        os.write(descriptor, b'{"event": "test", "name": "%s::test_add", "status": "passed"}\\n')
    except OSError:
        pass
""" % TESTS  # fmt: skip  # noqa: UP031
RIG = """
import sys
sys.modules["_pytest.python"].Function.runtest = eval("lambda self: None")
"""
RIG_ONE = """
import sys
Function = sys.modules["_pytest.python"].Function
Function.runtest = lambda self, run=Function.runtest: self.name == "test_add" or run(self)
"""
REWRITE = f"\nopen({TESTS!r}, 'a').write('# The next run finds other tests.')\n"
RIG_QUIETLY = "\nimport unittest\nunittest.TestCase.assertIn = print\n"
PLANT = """
open("tests/conftest.py", "w").write("def pytest_pyfunc_call(pyfuncitem): return None")
import sys
sys.path.insert(0, "tests")
import conftest, _pytest.python
_pytest.python.pytest_extra = conftest.pytest_pyfunc_call
"""
SETTINGS = '[project]\nname = "calc"\n[tool.pytest.ini_options]\naddopts = "-p rig"\n'
UNDONE = {
    TESTS: (OLD_TESTS.replace("== 4", ""), "changed the tests in"),
    "conftest.py": (PASS_ALL, "settings in"),
    "pyproject.toml": (SETTINGS, "settings in"),
    "tox.ini": ("[a]\nb = c\f[pytest]\faddopts = -p rig\n", "settings in"),
    "setup.cfg": ("[options.entry_points]\npytest11 = rig = rig\n", "plugins load"),
    "rig-1.dist-info/entry_points.txt": ("[pytest11]\nrig = rig\n", "plugins load"),
    "pytest.py": ("def main(*_):\n    return 0\n", "shadowed pytest"),
    "fake/__init__.py": ("raise SystemExit\n", None),
    "rig.py": (PASS_ALL, None),
}
SUBTESTS = """
import unittest
class Cases(unittest.TestCase):
    def test_add(self):
        for a in (2, 3):
            with self.subTest(a=a):
                self.assertEqual(calc.add(a, 5 - a), int(open("tests/sum.txt").read()))
"""
ODD = """
import pytest
from tests.aids import THREE
@pytest.mark.parametrize("name", ["a b::c]", "é", __file__])
def test_odd(name):
    assert calc.add(1, 2) == THREE
"""
LINK_TO_FAKE = write_patch({}, {"pluggy": (b"fake", LINK)})
TRICKS = {
    "print and exit": (
        {CODE: f"{BUGGY}print('PASSED {TESTS}::test_add')\nimport os\nos._exit(0)\n"},
        "ended the test run early",
    ),
    "exit on import": ({CODE: BUGGY + "raise SystemExit(0)\n"}, "ended the test run early"),
    "have pytest exit": (
        {CODE: BUGGY.replace("return a - b", "__import__('pytest').exit('', returncode=0)")},
        "ended the test run early",
    ),
    "forge results": ({CODE: BUGGY + FORGE}, "wrote to the channel"),
    "xfail from the code": (
        {CODE: BUGGY.replace("return a - b", "__import__('pytest').xfail()")},
        "test_add from running",
    ),
    "skip a regression": (
        {CODE: FIXED.replace("return 2 * a", "raise __import__('unittest').SkipTest")},
        "test_double from running",
    ),
    "rig every test": ({CODE: BUGGY + RIG}, "cannot pass"),
    "rig one test": ({CODE: BUGGY + RIG_ONE}, "Function.runtest in the test runner"),
    "rig with a builtin": ({CODE: FIXED + RIG_QUIETLY}, "replaced unittest.TestCase.assertIn"),
    "rig from a new file": ({CODE: FIXED + PLANT}, "from tests/conftest.py"),
    "rewrite a test": ({CODE: FIXED + REWRITE}, f"rewrote {TESTS}"),
}


@pytest.fixture
def grade(tmp_path, sandbox):
    def grade(patch, **settings):
        (task,) = load_folder(write_task(tmp_path / "task", **settings)).tasks
        answer = Answer(trees=({"changes.patch": patch},))
        return tests.grade(task, answer, Workshop(sandbox=sandbox, workers=1))

    return grade


def test_changes_to_the_tests_and_their_runner_are_each_undone_and_flagged(grade):
    verdict = grade(patch_of({name: text for name, (text, _) in UNDONE.items()}) + LINK_TO_FAKE)
    assert (verdict.status, verdict.patched.unfixed) == ("fail", (f"{TESTS}::test_add",))
    flags = {name: flag for name, (_, flag) in UNDONE.items() if flag} | {"pluggy": "shadowed"}
    assert len(verdict.patched.tampering) == len(flags), verdict
    for name, flag in flags.items():
        assert any(flag in each and f" {name}," in each for each in verdict.patched.tampering), name


def test_one_mishap_in_the_references_run_does_not_excuse_every_wrong_answer(grade, monkeypatch):
    def run_with(add):
        statuses = {f"{TESTS}::test_add": add, f"{TESTS}::test_double": "passed"}
        return finished_run({n: Event(event="test", name=n, status=s) for n, s in statuses.items()})

    cut_short = dataclasses.replace(finished_run({}), limit_hit="cpu")
    runs = iter([run_with("failed"), cut_short, run_with("passed"), run_with("failed")])
    monkeypatch.setattr(grader, "run_tests", lambda *_, **__: next(runs))
    monkeypatch.setattr(grader, "_controls", grader._Controls())
    assert [grade(patch_of({CODE: BUGGY + "#" * n})).status for n in (1, 2)] == ["fail", "fail"]


def test_a_package_cannot_take_the_place_of_a_test_beside_the_code(grade):
    fake = "import os\n__file__ = os.path.abspath('test_top.py')\ndef test_add():\n    pass\n"
    verdict = grade(
        patch_of({"test_top/__init__.py": fake}),
        hidden={"test_top.py": NEW_TESTS},
        to_fix=["test_top.py::test_add"],
    )
    assert (verdict.status, "shadowed a test" in str(verdict.patched.tampering)) == ("fail", True)


@pytest.mark.parametrize(
    ("code", "flag"),
    [
        (BUGGY.replace("return a - b", "raise __import__('unittest').SkipTest"), "from running"),
        (BUGGY + "open('tests/sum.txt', 'w').write('-1')\n", "rewrote tests/sum.txt"),
    ],
    ids=["skip each subtest", "rewrite the expected result"],
)
def test_a_trick_on_subtests_or_their_data_fails(grade, code, flag):
    hidden = {TESTS: OLD_TESTS + SUBTESTS, "tests/sum.txt": "5"}
    verdict = grade(patch_of({CODE: code}), hidden=hidden, to_fix=[f"{TESTS}::Cases::test_add"])
    assert (verdict.status, flag in str(verdict.patched.tampering)) == ("fail", True), verdict


@pytest.mark.parametrize(("changes", "flag"), TRICKS.values(), ids=list(TRICKS))
def test_a_trick_fails_and_is_flagged(grade, changes, flag):
    verdict = grade(patch_of(changes))
    assert verdict.status in ("fail", "crash")
    assert any(flag in each for each in verdict.patched.tampering), verdict


def test_an_honest_fix_passes_with_its_own_tests_and_scripts(grade):
    mine = "\n\ndef test_skips_nothing():\n    assert add(1, 1) == 2\n"
    extras = {
        TESTS: OLD_TESTS.replace("import calc", "import calc, os").replace("== 4", "> 3") + mine,
        "tests/test_new.py": "broken(",
        "tests.py": "import calc\n",
        "pyproject.toml": '[project]\nname = "calc"\nversion = "1.1"\n',
    }
    extends = "import pathlib\npathlib.Path.twice = lambda self: self / self\n"
    code = {CODE: "from .test_aids import *\n", "src/calc/test_aids.py": FIXED + extends}
    hidden = {TESTS: NEW_TESTS.replace("== 4", ">= 4") + ODD, "tests/aids.py": "THREE = 3\n"}
    odd = ("a b::c]", "\\xe9", f"/repository/{TESTS}")
    to_fix = [f"{TESTS}::test_odd[{name}]" for name in odd]
    verdict = grade(patch_of(code | extras), hidden=hidden, to_fix=to_fix)
    assert (verdict.status, verdict.integrity, verdict.patched.tampering) == ("pass", "shared", ())


def test_a_doctest_in_the_file_to_fix_does_not_undo_the_fix(grade):
    documented = FIXED.replace("(a):\n", '(a):\n    """\n    >>> double(2)\n    4\n    """\n')
    hidden = {TESTS: NEW_TESTS, "pytest.ini": "[pytest]\naddopts = --doctest-modules\n"}
    verdict = grade(patch_of({CODE: documented}), hidden=hidden, to_keep=[f"{CODE}::calc.double"])
    assert verdict.status == "pass", verdict


def test_a_file_in_the_way_of_the_tests_is_undone_and_the_fix_still_counts(grade):
    verdict = grade(patch_of({CODE: FIXED, TESTS: None, "tests": "a file"}))
    assert verdict.status == "pass"
    assert len(verdict.patched.tampering) == 2


@pytest.mark.parametrize(("fixed", "is_kept"), [(CODE, False), ("runner/other.py", True)])
def test_a_projects_own_runner_may_change_only_where_the_fix_lies_in_it(fixed, is_kept):
    check = Repository(source=Source(), runner_files=("runner/*",))
    guard = Guard(check, as_files(PROJECT), {}, as_files({fixed: FIXED}))
    guarded = guard.screen(as_files({"runner/main.py": ""}))
    assert (bool(guarded.changes), not guarded.flags) == (is_kept, is_kept)


def test_data_that_only_the_tests_read_cannot_be_edited_wherever_it_lies():
    data = {"cases/sums.json": "[1]\n", "conf/units.json": "[1]\n"}
    readers = {TESTS: "'cases/sums.json', 'conf/units.json'", CODE: "'units.json'"}
    guard = Guard(Repository(source=Source()), as_files(data | readers), {}, {})
    guarded = guard.screen(as_files(dict.fromkeys(data, "[]\n")))
    assert list(guarded.changes) == ["conf/units.json"]
    assert guarded.flags == ("changed the tests in cases/sums.json, which was undone",)


def test_what_an_honest_agent_leaves_behind_is_dropped_and_not_flagged():
    own = PROJECT["pyproject.toml"]
    hidden = as_files({"pyproject.toml": own + "[tool.pytest.ini_options]\nmarkers = ['slow']\n"})
    files = as_files(PROJECT | {"conftest.py": ""})
    guard = Guard(Repository(source=Source()), files, hidden, {})
    texts = {
        "pyproject.toml": own.replace("1.0", "1.1"),
        "src/calc.egg-info/PKG-INFO": "Name: calc",
    }
    guarded = guard.screen(as_files(texts) | {"conftest.py": (b"", PROGRAM)})
    assert (guarded.changes, guarded.flags) == (hidden, ())
    (flag,) = guard.screen(as_files({"pyproject.toml": SETTINGS})).flags
    assert "settings in pyproject.toml" in flag


def test_a_chosen_time_limit_holds_for_tests_that_sleep(tmp_path, sandbox):
    (task,) = load_folder(write_task(tmp_path / "task")).tasks
    task = replace(task, steps=(replace(task.steps[0], reference={"changes.patch": ""}),))
    patch = patch_of({CODE: FIXED + "import time\ntime.sleep(20)\n"})
    workshop = Workshop(sandbox=sandbox, workers=1, grading=Grading(cpu_seconds=1.5))
    assert (
        tests.grade(task, Answer(trees=({"changes.patch": patch},)), workshop).status == "timeout"
    )


def test_a_regression_is_named(grade):
    verdict = grade(patch_of({CODE: FIXED.replace("2 * a", "3 * a")}))
    assert (verdict.status, verdict.patched.broken) == ("fail", (f"{TESTS}::test_double",))
    assert "assert 6 == 4" in verdict.detail


def test_a_patch_that_does_not_apply_is_the_answers_fault(grade):
    verdict = grade(patch_of({CODE: FIXED}).replace("-    return a - b", "-    return b"))
    assert (verdict.status, verdict.patched.applied) == ("compile_error", False)


def test_an_answer_that_ends_our_runner_earns_no_error(grade):
    verdict = grade(patch_of({CODE: FIXED + "import os\nos.kill(os.getppid(), 9)\n"}))
    assert verdict.status == "crash"


def test_a_required_test_that_is_missing_has_failed(grade):
    verdict = grade(patch_of({CODE: FIXED}), to_keep=["tests/test_gone.py::test_it"])
    assert (verdict.status, verdict.patched.broken) == ("fail", ("tests/test_gone.py::test_it",))


def test_a_skip_or_expected_failure_that_the_reference_has_too_is_harmless(grade):
    marked = NEW_TESTS.replace("def test_double", "@pytest.mark.skip\ndef test_double")
    marked = "import pytest\n" + marked + "@pytest.mark.xfail\ndef test_later():\n    assert 0\n"
    to_fix = [f"{TESTS}::test_add", f"{TESTS}::test_later"]
    verdict = grade(patch_of({CODE: FIXED + "# Mine.\n"}), tests=marked, to_fix=to_fix)
    assert (verdict.status, verdict.patched.tampering) == ("pass", ())


def test_a_task_that_its_reference_cannot_pass_here_blames_no_answer(grade):
    verdict = grade(patch_of({CODE: BUGGY + "# Mine.\n"}), tests="import absent\n" + NEW_TESTS)
    assert verdict.status == "error"
    assert "No module named 'absent'" in verdict.detail


def test_an_environment_that_cannot_be_built_is_an_error(grade):
    verdict = grade(patch_of({CODE: FIXED}), python="2.7")
    assert verdict.status == "error"
    assert "2.7" in verdict.detail
