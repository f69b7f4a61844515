import subprocess
import sys

import pytest
from support import old_python


def _messages(report, *rules):
    return sorted(f["message"] for f in report["findings"] if f["rule"] in rules)


def _environment(project, python=sys.executable):
    subprocess.run([python, "-m", "venv", "--without-pip", project.path / ".venv"], check=True)
    return next(project.path.glob(".venv/lib/*/site-packages")).relative_to(project.path)


def test_failures_coverage_and_missed_mutants_are_reported(project):
    project.write(
        {
            "pytest.ini": "[pytest]\naddopts = --absent-plugin value -k 'not other'\n",
            "src/shop/__init__.py": """\
                def double(n):
                    return n + n


                def unused(n):
                    return n
                """,
            "tests/test_broken.py": "import absent\n",
            "tests/test_shop.py": """\
                from shop import double

                def test_right():
                    assert double(2) == 4

                def test_wrong():
                    assert double(2) == 5

                def test_other():
                    assert False

                def test_slow():
                    for _ in range(10**9):
                        pass
                """,
        }
    )
    before = project.contents()
    report = project.report("--mutate", "--timeout", "0.5")
    assert _messages(report, "test-failed", "test-error") == [
        "test_slow: it did not finish within 0.5 s of CPU time",
        "test_wrong: assert 4 == 5",
        "tests/test_broken.py: ModuleNotFoundError: No module named 'absent'",
    ]
    tests = report["tests"]
    assert (tests["passed"], tests["failed"], tests["coverage"]) == (1, 3, 0.75)
    assert _messages(report, "untested-function") == ["No test runs `unused`."]
    assert [f["line"] for f in report["findings"] if f["rule"] == "mutant-survived"] == [6]
    assert report["mutation"]["caught"] == report["mutation"]["mutants"] - 1 > 0
    assert project.contents() == before


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({}, "no-tests"),
        ({"conftest.py": "import absent\n"}, "test-error"),
        ({"test_a.py": "import os\ndef test_a():\n    os._exit(0)\n"}, "test-failed"),
        ({"test_a.py": "import pytest\ndef test_a():\n    pytest.exit('', 0)\n"}, "test-failed"),
    ],
)
def test_tests_that_never_reach_their_end_do_not_pass_the_gate(project, files, rule):
    project.write({"a.py": "x = 1\n", **files})
    report = project.report("--mutate", "--fail-on", "medium")
    assert [finding["rule"] for finding in report["findings"]] == [rule]
    assert (report["blocking"], report["mutation"]) == (1, None)


@pytest.mark.parametrize("level", ["namespace", "landlock"])
def test_the_code_sees_its_own_packages_and_nothing_private(project, tmp_path, level):
    site, mark = _environment(project), tmp_path / "mark"
    project.commit({".gitignore": ".venv\nlocal_settings.py\n"})
    secrets = [".env", "prod.env", "secrets.toml", "server.key", "local_settings.py"]
    project.write(
        {
            **dict.fromkeys(secrets, "KEY = 1\n"),
            f"{site}/helper.py": "",
            f"{site}/shop/__init__.py": "",
            f"{site}/shop/stale.py": "",
            f"{site}/codetrial/__init__.py": "",
            f"{site}/start.pth": f"import pathlib; pathlib.Path({str(mark)!r}).touch()\n",
            "shop/__init__.py": "",
            "data.txt": "",
            "logs/.gitkeep": "",
            "test_view.py": f"""\
                import os
                from importlib.util import find_spec

                import helper
                import pytest

                def test_view():
                    assert not find_spec("codetrial") and not find_spec("msgspec")
                    assert "shop" not in os.listdir(os.path.dirname(helper.__file__))
                    assert not set({secrets}) & set(os.listdir())
                    open("data.txt", "a").close()
                    assert os.path.isdir("logs")
                    with pytest.raises(OSError):
                        open({str(project.path / ".env")!r})
                """,
        }
    )
    done = project.check("--tests", "--json", "--grade=policy", "--sandbox", level)
    if "no sandbox works" in done.err:
        pytest.skip(f"needs the sandbox level {level}")
    assert (done.json["findings"], done.json["tests"]["passed"]) == ([], 1)
    assert not mark.exists()


def test_a_project_cannot_choose_to_run_outside_the_sandbox(project, tmp_path):
    mark = tmp_path / "mark"
    project.write({"a.py": "", ".venv/bin/python": f"#!/bin/sh\ntouch {mark}\n"})
    (project.path / ".venv/bin/python").chmod(0o755)
    done = project.check("--fuzz", "--grade=policy")
    assert (done.status, mark.exists()) == (2, False)
    assert "--python" in done.err
    project.write({"codetrial.toml": "sandbox = 'none'\n[check]\nfuzz = true\n"})
    assert project.report("--python", sys.executable)["sandbox"] in ("namespace", "landlock")


def test_a_tool_that_does_not_suit_an_old_interpreter_is_asked_for(project):
    _environment(project, old_python())
    project.write({"a.py": ""})
    done = project.check("--fuzz", "--grade=policy")
    assert done.status == 2
    assert "Python 3.9" in done.err
    assert ".venv/bin/python -m pip install hypothesis" in done.err


def test_fuzzing_finds_the_smallest_crash_and_leaves_refusals_alone(project):
    project.write(
        {
            "statistics.py": '''\
                from dataclasses import dataclass

                class Refused(Exception):
                    pass

                def pick(n: int, unused=None) -> int:
                    if n < 0:
                        raise ValueError("negative")
                    if n == 1:
                        raise Refused
                    if n == 2:
                        raise KeyError(n)
                    return [1, 2, 3][n]

                def read(empty: bool) -> str:
                    return open("a\\0b").read()

                def spin(go: bool) -> None:
                    for _ in range(10**9 * go):
                        pass

                def parse(text: str) -> int:
                    """Raises ValueError for anything but a number."""
                    return int(text)

                async def first(text: str) -> str:
                    return text[0]

                @dataclass
                class Cart:
                    size: int

                    def __post_init__(self):
                        if self.size < 0:
                            raise Refused

                    def share(self, whole: bool) -> float:
                        return 1 / self.size

                def rare(n: int, role: str) -> float:
                    return 1 / (n - 54321) if role == "admin" else 0

                def half(known: int, unknown):
                    return 1 / 0
                '''
        }
    )
    report = project.report("--fuzz", "--examples", "30", "--timeout", "0.3")
    assert _messages(report, "fuzz-crash", "fuzz-hang") == [
        "Cart(size=0).share(whole=False) raises ZeroDivisionError: division by zero",
        "first(text='') raises IndexError: string index out of range",
        "pick(n=3) raises IndexError: list index out of range",
        "rare(n=54321, role='admin') raises ZeroDivisionError: division by zero",
        "spin(go=True) does not return within 0.3 s of CPU time",
    ]
    assert report["fuzz"]["skipped"] == {"statistics.py::half": "`unknown` has no annotation"}


def test_fuzzing_reaches_every_usual_kind_of_class_annotation_and_result(project):
    source = """\
        from __future__ import annotations
        import enum
        import inspect
        import typing

        if typing.TYPE_CHECKING:
            from _typeshed import StrPath
            from fractions import Fraction

        class Size(enum.IntEnum):
            NONE = 0

            def share(self, whole: bool):
                return 1 / self

        class Point(typing.NamedTuple):
            size: Size
            shown: bool

            def share(self, whole: bool):
                return 1 / self.size

        def _fields(size: int): ...

        class Order:
            __signature__ = inspect.signature(_fields)

            def __init__(self, **given):
                self.size = given["size"]

            def share(self, whole: bool):
                return 1 / self.size

        def invert(part: Fraction):
            return 1 / part

        def shares(sizes: list[int]):
            return map(lambda size: 1 / size, sizes)
        """
    project.write({"shapes.py": source})
    report = project.report("--fuzz", "--examples", "10")
    assert [text.partition(" raises")[0] for text in _messages(report, "fuzz-crash")] == [
        "Order(size=0).share(whole=False)",
        "Point(size=<Size.NONE: 0>, shown=False).share(whole=False)",
        "Size.NONE.share(whole=False)",
        "invert(part=Fraction(0, 1))",
        "shares(sizes=[0])",
    ]
