"""Project mode: first-party modules, declared packages, comments and a team's policy."""

import msgspec
import pytest

from codetrial.core.errors import InputError
from codetrial.graders.analysis import licences, manifests
from codetrial.graders.analysis.analyse import analyse
from codetrial.graders.analysis.options import AnalysisOptions, Policy, Project

SITE = ".venv/lib/python3.11/site-packages"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")


def installed(name, *fields):
    return {
        f"{SITE}/{name}/__init__.py": "",
        f"{SITE}/{name}-1.0.dist-info/RECORD": f"{name}/__init__.py,,\n",
        f"{SITE}/{name}-1.0.dist-info/METADATA": "\n".join([f"Name: {name}", *fields, ""]),
        ".venv/pyvenv.cfg": "",
    }


def check(root, sources, **options):
    write(root, sources)
    found = analyse(sources, AnalysisOptions(mode=Project(root=str(root)), **options)).findings
    return [(finding.path, finding.line, finding.rule) for finding in found]


def test_a_project_is_read_and_never_run_or_changed(tmp_path, monkeypatch):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    traps = ("mypy.py", "json.py", "types.py", "sitecustomize.py", "plugin.py", "setup.py")
    write(tmp_path, dict.fromkeys(traps, trap) | installed("present"))
    write(
        tmp_path,
        {
            f"{SITE}/trap.pth": f"import os; {trap}",
            "mypy.ini": "[mypy]\nplugins = plugin.py\nignore_errors = True\n",
            "pyproject.toml": "[project]\ndependencies = ['PyYAML>=6']\n",
            "src/app/__init__.py": trap,
            "src/app/maths.py": "def double(n: int) -> int:\n    return 2 * n\n",
        },
    )
    main = "import present, yaml, absent\nfrom app.maths import double\n"
    sources = {
        "src/app/main.py": main + "print(present, yaml, absent, double('2'))\n",
        "tests/a/conftest.py": "x: int = ''  # type: ignore\n",
        "tests/b/conftest.py": "x: int = ''\n",
    }
    write(tmp_path, sources)
    before = sorted(tmp_path.rglob("*"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert check(tmp_path, sources) == [
        ("src/app/main.py", 1, "unknown-import"),
        ("src/app/main.py", 3, "mypy-arg-type"),
        ("tests/b/conftest.py", 1, "mypy-assignment"),
    ]
    assert sorted(tmp_path.rglob("*")) == before


def test_a_broken_neighbour_does_not_stop_the_type_check(tmp_path):
    write(tmp_path, {"broken.py": "def f(:\n"})
    sources = {"main.py": "import broken\nx: int = str(broken)\n"}
    assert check(tmp_path, sources, groups=("quality",)) == [("main.py", 2, "mypy-assignment")]


def test_suppression_comments_are_honoured(tmp_path):
    source = """import os
def f(name):
    os.system(name)  # nosec
    os.system(name)  # nosec B605
    os.system(name)  # noqa: S605
    os.system(
        name,  # noqa: command-injection
    )
    os.system(name)  # nosec B608
    os.system(name + "# nosec")
"""
    found = check(tmp_path, {"a.py": source}, groups=("security",))
    assert found == [("a.py", 9, "command-injection"), ("a.py", 10, "command-injection")]


def test_policy_bans_imports_calls_and_complexity(tmp_path):
    source = """import os.path as p
from xml.dom import minidom
from os import system as run
import xmlrpc
def f(a):
    run("ls")  # noqa
    return 1 if a else 2
"""
    table = {"banned_imports": ["xml"], "banned_calls": ["os.system"], "max_complexity": 1}
    policy = msgspec.convert(table, Policy)
    assert check(tmp_path, {"a.py": source}, groups=("policy",), policy=policy) == [
        ("a.py", 2, "banned-import"),
        ("a.py", 5, "complexity-limit"),
        ("a.py", 6, "banned-call"),
    ]


@pytest.mark.parametrize("table", [{"baned_calls": []}, {"max_complexity": 0}])
def test_a_mistaken_policy_is_refused(table):
    with pytest.raises(msgspec.ValidationError):
        msgspec.convert(table, Policy)


def test_licences_of_imported_needed_and_declared_packages_are_checked(tmp_path):
    gpl = "Classifier: License :: OSI Approved :: GNU General Public License v3 (GPLv3)"
    write(tmp_path, installed("good", "License: MIT License") | installed("copyleft", gpl))
    write(tmp_path, installed("front", "License-Expression: MIT", "Requires-Dist: copyleft>=1"))
    write(tmp_path, installed("silent") | {"requirements.txt": "good\nsilent==1.0\n"})
    policy = Policy(allowed_licences=("MIT",))
    sources = {"a.py": "import good\nimport front\n"}
    assert check(tmp_path, sources, groups=("policy",), policy=policy) == [
        ("a.py", 2, "banned-licence"),
        ("requirements.txt", 2, "unknown-licence"),
    ]


@pytest.mark.parametrize(
    ("expression", "allowed"),
    [
        ("MIT OR GPL-3.0-only", True),
        ("MIT AND GPL-3.0-only", False),
        ("(GPL-2.0 OR Apache-2.0) AND BSD-3-Clause", True),
        ("Apache Software License", True),
        ("BSD License", True),
        ("LGPL-2.1", False),
    ],
)
def test_licence_expressions(expression, allowed):
    assert licences.is_allowed(expression, ["MIT", "Apache-2.0", "BSD-3-Clause"]) is allowed


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("requirements.txt", "# comment\n-r other.txt\nOne.Two[x]>=1\nthree\n"),
        ("setup.py", "setup(install_requires=['one-two[x]>=1', \"three\"],\n)\n"),
        ("setup.cfg", "[options]\ninstall_requires =\n  one-two\n  three==1\nzip_safe = 0\n"),
        ("pyproject.toml", "[tool.poetry.dependencies]\npython='3'\none-two='1'\nthree='1'\n"),
        ("Pipfile", "[packages]\none-two='*'\n[dev-packages]\nthree='*'\n"),
    ],
)
def test_declared_dependencies(tmp_path, name, text):
    write(tmp_path, {name: text})
    assert [item.name for item in manifests.declared(tmp_path)] == ["one_two", "three"]


def test_a_part_of_a_repository_and_a_script_declare_their_own_dependencies(tmp_path):
    needs = "['made-up', 'django-cors-headers', 'python-telegram-bot']"
    write(tmp_path, {"apps/api/pyproject.toml": f"[project]\ndependencies = {needs}\n"})
    write(tmp_path, {"apps/api/src/own.py": ""})
    script = "# /// script\n# dependencies = [{}]\n# ///\nimport made_up\n"
    sources = {
        "apps/api/tests/a.py": "import made_up, corsheaders, telegram, own\n",
        "apps/other/b.py": "import made_up\n",
        "script.py": script.format("'made-up>=1'"),
        "broken.py": script.format("'made-up"),
    }
    found = check(tmp_path, sources, groups=("quality",))
    unknown = [path for path, _, rule in found if rule == "unknown-import"]
    assert unknown == ["apps/other/b.py", "broken.py"]


def test_a_banned_call_may_be_written_with_its_brackets(tmp_path):
    policy = Policy(banned_calls=("print()",))
    found = check(tmp_path, {"a.py": "print(1)\n"}, groups=("policy",), policy=policy)
    assert found == [("a.py", 1, "banned-call")]


def test_a_missing_interpreter_is_bad_input(tmp_path):
    mode = Project(root=str(tmp_path), interpreter=str(tmp_path / "python"))
    with pytest.raises(InputError, match="no such interpreter"):
        analyse({}, AnalysisOptions(mode=mode))
