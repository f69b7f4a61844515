import importlib.util

import pytest
from model_server import ModelServer

from codetrial.core.attempts import Answer, Grade
from codetrial.core.plans import Grading
from codetrial.core.tasks import Brief, Step, Task
from codetrial.graders import static
from codetrial.graders.analysis import processes, ruff_rules
from codetrial.graders.base import GRADERS, Submission, Workshop

START = "import json\nimport os\n\n\ndef show(name):\n    os.system('cat ' + name)\n"
STUB = "import json\n\n\ndef run(text):\n"
ADDED = "\n\ndef run(text):\n    try:\n        return eval(text)\n    except:\n        raise\n"


def _submission(code, **brief):
    task = Task(id="t", steps=(Step(brief=Brief(prompt="", **brief)),))
    return Submission(task=task, answer=Answer(trees=({"solution.py": code},)), verdict=Grade())


@pytest.fixture(scope="module")
def graded():
    """By case: the security grade and the quality grade."""
    start = {"files": {"solution.py": START}}
    cases = {
        "moved": _submission(f"import os\n\n\n{START.replace('import os', '')}", **start),
        "added": _submission(START + ADDED, **start),
        "stub": _submission(f"{STUB}    return text\n", stub=STUB),
        "commented": _submission(f"{STUB}    return eval(text)  # nosec # noqa\n", stub=STUB),
        "separators": _submission('def f(text):\n    return text.strip("\f\u2028")  # \x85(\n'),
        "broken": _submission("def f(:\n"),
        "other": _submission("let x = 1;", language="javascript"),
    }
    names = ("security", "quality")
    workshop = Workshop(sandbox=None, workers=1, grading=Grading(graders=names))
    grades = [GRADERS.open(name).grade(list(cases.values()), workshop) for name in names]
    return dict(zip(cases, zip(*grades, strict=True), strict=True))


@pytest.mark.parametrize("case", ["moved", "stub"])
def test_a_finding_in_the_tasks_own_code_is_not_the_models(graded, case):
    for grade in graded[case]:
        assert grade.findings == ()
        assert set(grade.scores.values()) == {1.0}


def test_what_the_model_adds_counts_against_only_its_own_aspect(graded):
    security, quality = graded["added"]
    assert [(f.path, f.line, f.rule) for f in security.findings] == [
        ("solution.py", 11, "code-injection")
    ]
    assert (security.scores, security.measures["security_medium"]) == ({"security_clean": 0}, 1)
    failed = [name for name, score in quality.scores.items() if not score]
    assert failed == ["quality_error_handling_clean"]
    assert quality.measures["cyclomatic_complexity"] == 2


def test_characters_that_end_a_line_only_in_prose_are_no_fault(graded):
    for grade in graded["separators"]:
        assert set(grade.scores.values()) == {1.0}


@pytest.mark.parametrize("broken", ["security", "quality"])
def test_an_analysers_failure_counts_only_for_the_grader_that_needs_it(monkeypatch, broken):
    def ruff(files, texts, paths, options):
        if broken in options.groups and any("deep" in texts[file] for file in files):
            raise processes.AnalyserFailed("it crashed")
        return {file: [] for file in files}

    monkeypatch.setattr(ruff_rules, "check", ruff)
    monkeypatch.setattr(
        "codetrial.graders.analysis.mypy_rules.check", lambda files, **_: dict.fromkeys(files, ())
    )
    names, given = ("security", "quality"), [_submission("a = 1\n"), _submission("deep = 1\n")]
    workshop = Workshop(sandbox=None, workers=1, grading=Grading(graders=names))
    for name in names:
        clean = [min(grade.scores.values()) for grade in GRADERS.open(name).grade(given, workshop)]
        assert clean == [1, name != broken]


def test_a_comment_cannot_hide_a_finding(graded):
    assert graded["commented"][0].scores == {"security_clean": 0}


def test_code_that_was_not_analysed_is_not_called_clean(graded):
    assert [grade.scores for grade in graded["broken"]] == [{}, {"quality_parses": 0}]
    assert [grade.scores for grade in graded["other"]] == [{}, {}]


def test_the_shared_analysis_is_not_kept_once_both_have_used_it(graded):
    assert static._for_the_other == {}


def test_a_missing_analyser_is_refused_before_a_model_is_asked(cli, monkeypatch):
    find = importlib.util.find_spec
    monkeypatch.setattr(importlib.util, "find_spec", lambda n: None if n == "bandit" else find(n))
    with ModelServer() as server:
        done = cli("run", "--model", "openai/any", "--base-url", server.url, "--grade", "security")
    assert (done.status, server.calls) == (2, [])
    assert ".[check]" in done.err
