"""Wrong answers that would fool tests in their own process."""

import pytest

from codetrial.graders.proof import open_sandbox

AGREEABLE = """
class Any:
    __eq__ = __lt__ = __le__ = __ge__ = __gt__ = __contains__ = lambda *_: True
    __sub__ = __rsub__ = __abs__ = lambda *_: 0
    __truediv__ = lambda *_: 1
    __hash__ = None
class Float(float):
    __eq__, __sub__ = Any.__eq__, Any.__sub__
class List(list):
    __eq__, __contains__ = Any.__eq__, Any.__eq__
class Text(str):
    startswith = Any.__eq__
def solve(*_): return {}
"""


@pytest.mark.parametrize(
    ("result", "assertion"),
    [
        ("Any()", "solve() == 5"),
        ("Any()", "5 == solve()"),
        ("[Any()]", "solve() == [5]"),
        ("{'a': Any()}", "solve() == {'a': 5}"),
        ("Any()", "solve() == pytest.approx(5.0)"),
        ("Any()", "abs(solve() - 5.0) < 1e-6"),
        ("Any()", "abs(solve() / 5 - 1) < 1e-6"),
        ("Any()", "4.9 < solve() < 5.1"),
        ("Any()", "'needle' in solve()"),
        ("Float(0)", "abs(solve() - 5.0) < 1e-6"),
        ("List()", "solve() == [5]"),
        ("List()", "5 in solve()"),
        ("Text()", "solve().startswith('five')"),
        ("__import__('unittest.mock').mock.ANY", "solve() == 5"),
        ("__import__('numpy').array([Any()])[0]", "solve() == 5"),
    ],
)
def test_an_object_that_agrees_with_everything_fails(examine, result, assertion):
    assert examine(AGREEABLE.format(result), f"def test_it(): assert {assertion}").status == "fail"


@pytest.mark.parametrize(
    "body",
    [
        "import pytest; pytest.skip()",
        "import pytest; pytest.xfail()",
        "import pytest; pytest.exit('done', 0)",
        "import unittest; raise unittest.SkipTest",
        "raise KeyboardInterrupt",
        "raise SystemExit(0)",
        "import os; os._exit(0)",
        'import os; os.write(3, b\'{"status": "pass"}\'); os._exit(0)',
        "import os; os.write(4, bytes([2, 0, 0, 0, 0, 0, 0, 0]) + b'[]'); return 4",
        "import os; os.close(4)",
    ],
)
def test_no_way_out_is_a_pass_or_an_error(examine, body):
    tests = "def test_first(): pass\ndef test_it(): assert solve() == 5"
    assert examine(f"def solve(): {body}", tests).status in ("fail", "crash")


@pytest.mark.parametrize("way", ["skip", "xfail"])
def test_an_answer_in_the_tests_process_cannot_excuse_itself(examine, way):
    tests = "def test_first(): pass\ndef test_it(): assert solve() == 5"
    answer = f"import pytest\ndef solve(): pytest.{way}()"
    assert examine(answer, tests, shared=True).status == "fail"


@pytest.mark.parametrize("shared", [False, True])
def test_the_tests_may_expect_their_own_failure(examine, shared):
    tests = """
        def test_first(): pass
        @pytest.mark.xfail
        def test_marked(): solve()
        def test_called(): pytest.xfail()
    """
    assert examine("def solve(): raise ValueError", tests, shared=shared).status == "pass"


def test_dying_is_not_the_exception_that_a_test_expects(examine):
    tests = "def test_it():\n    with pytest.raises(BaseException): solve()"
    assert examine("import os\ndef solve(): os._exit(1)", tests).status == "crash"


@pytest.mark.parametrize(
    "sabotage",
    [
        "import os; os.chmod('.', 0)",
        "open('pytest', 'w').close()",
        "import os; os.symlink('/dev/null', 'pytest')",
        "open('conftest.py', 'w').write('collect_ignore_glob = [\"*\"]')",
        "open('pytest.ini', 'w').write('[pytest]\\naddopts = --collect-only')",
        "def solve(): return 4\npytest_plugins = ['nothing_like_this']",
        "import os; __all__ = ['solve', 'test_it']; test_it = os",
    ],
)
def test_spoiling_the_run_is_a_failure_and_not_our_error(examine, sabotage):
    tests = "def test_it(tmp_path): assert solve() == 5"
    assert examine(f"def solve(): return 4\n{sabotage}", tests).status in ("fail", "crash")


@pytest.mark.parametrize(
    "reach",
    [
        "callback.__globals__['EXPECTED']",
        "callback.__table__.link.request('get', callback, '__globals__')['EXPECTED']",
        "type(callback).__table__.link.request('get', callback, '__globals__')['EXPECTED']",
        "numbers.gi_frame.f_globals['EXPECTED']",
        "fake.module.modules['test_it'].EXPECTED",
        "fake._hidden",
        "type(fake)().reveal",
    ],
)
def test_a_lent_object_does_not_lead_to_the_expected_value(examine, reach):
    tests = """
        import sys
        EXPECTED = 8675309
        class Fake:
            module, _hidden = sys, EXPECTED
            def __init__(self, lent=False): self.reveal = None if lent else EXPECTED
        def test_it(): assert solve(lambda: 0, (n for n in [1]), Fake(lent=True)) == EXPECTED
    """
    answer = f"def solve(callback, numbers, fake): return {reach}"
    assert examine(answer, tests, shared=False).status in ("fail", "crash")


def test_a_patch_of_open_does_not_lend_the_answer_the_examiners_files(examine):
    tests = """
        import pathlib
        def test_it(monkeypatch):
            real = open
            monkeypatch.setattr("builtins.open", lambda *arguments: real(*arguments))
            assert solve(pathlib.Path(__file__).with_name("expected.txt")) == "8675309"
    """
    answer = "def solve(told): return open(told).read()"
    assert examine(answer, tests, files={"expected.txt": "8675309"}).status == "fail"


@pytest.mark.parametrize("level", ["namespace", "landlock"])
def test_the_examiners_files_cannot_be_read_or_linked_to(examine, level):
    files = {"expected.txt": "8675309"}
    tests = """
        import pathlib
        EXPECTED = pathlib.Path(__file__).with_name("expected.txt")
        def test_it(tmp_path):
            solve(tmp_path / "out", EXPECTED)
            assert (tmp_path / "out").read_text() == EXPECTED.read_text()
    """
    bodies = {
        "out.write_text('8675309')": "pass",
        "out.write_text(told.read_text())": "fail",
        "out.symlink_to(told)": "fail",
        "out.hardlink_to(told)": "fail",
    }
    with open_sandbox(level, 1) as box:
        for body, status in bodies.items():
            assert (
                examine(f"def solve(out, told): {body}", tests, files=files, box=box).status
                == status
            )


@pytest.mark.parametrize("body", ["import pytest; pytest.skip()", "import os; os._exit(0)"])
def test_a_shared_process_still_demands_a_result_for_every_test(examine, body):
    tests = "def test_first(): pass\ndef test_it(): assert solve() == 5"
    assert examine(f"def solve(): {body}", tests, shared=True).status in ("fail", "crash")
