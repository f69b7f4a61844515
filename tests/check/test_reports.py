import json

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from model_server import OUTAGE, ModelServer
from support import ROOT, require

from codetrial.engine.checks.review import read_items

RISKY = """\
    import json
    import os


    def show(name):
        os.system("cat " + name)
    """


def test_a_check_reports_each_dimension_and_leaves_the_project_as_it_was(project, cli):
    project.write({"app.py": RISKY + "print(1)\n"})
    before = project.contents()
    done = project.check("--fail-on", "medium")
    assert done.status == 1
    assert "app.py:6: medium command-injection (CWE-78)" in done.out
    assert '6 | os.system("cat " + name)' in done.out
    assert project.contents() == before
    stored = cli("show", "last", "--json").json
    assert {(f["line"], f["dimension"], f["severity"]) for f in stored["findings"]} == {
        (1, "quality", "low"),
        (6, "security", "medium"),
        (7, "policy", "medium"),
    }
    assert cli("show", stored["check"][:4]).out == done.out
    assert stored["check"] in cli("show").out


@pytest.mark.parametrize(
    ("setting", "flag", "status"),
    [
        (None, None, 0),
        (None, "high", 0),
        (None, "low", 1),
        ("medium", None, 1),
        ("low", "never", 0),
    ],
)
def test_the_gate_comes_from_the_flag_and_then_the_file(project, setting, flag, status):
    table = f"[check]\nfail-on = '{setting}'\n" if setting else ""
    project.write(
        {"a.py": "print(1)\n", "codetrial.toml": f"policy.banned_calls=['print']\n{table}"}
    )
    assert (
        project.check("--grade=policy", *([f"--fail-on={flag}"] if flag else [])).status == status
    )


def test_the_policy_is_that_of_the_checked_project(project, monkeypatch, tmp_path):
    project.write({"a.py": "print(1)\n"})
    monkeypatch.chdir(tmp_path)
    assert project.places("project") == [("project/a.py", 1, "banned-call")]


def test_last_is_whichever_of_a_run_and_a_check_came_later(project, cli):
    project.write({"a.py": ""})
    project.report()
    run = cli("run", "reliability", "--model", "noop", "--limit", "1", "--json").json["run"]
    project.report("--no-store")
    assert cli("show", "last", "--json").json["run"] == run
    check = project.report()["check"]
    assert cli("show", "last", "--json").json["check"] == check
    assert len(cli("show", "--json").json["checks"]) == 2


def test_a_baseline_hides_moved_findings_but_not_a_new_one_just_like_them(project):
    project.write({"a.py": "def old():\n    print(1)\n", "b.py": "print(2)\n"})
    project.report("--write-baseline", "accepted.json")
    project.report("a.py", "--write-baseline", "accepted.json")
    project.write(
        {"a.py": "def new():\n    print(1)\n\n\ndef old():\n    if 1:\n        print(1)\n"}
    )
    report = project.report("--baseline", "accepted.json", "--fail-on", "low")
    assert [(f["path"], f["line"]) for f in report["findings"]] == [("a.py", 2)]
    assert (report["accepted"], report["blocking"]) == (2, 1)


def test_names_and_source_stay_text_in_a_terminal(project):
    project.write({"[red]\x1b[2J\nPassed.py": "print('\x1b[2J')\n"})
    out = project.check("--grade", "policy").out
    assert "[red]\\x1b[2J\\nPassed.py:1" in out
    assert "\x1b" not in out


def test_sarif_fits_the_published_schema(project):
    schema = ROOT / ".venv/sarif-schema.json"
    require(schema.exists(), "needs the SARIF schema: see docs/check.md")
    project.write({"my app/é.py": RISKY, "broken.py": "(\n"})
    with ModelServer(lambda call: _says("see [this](x)") if "cat" in call.prompt else "?") as model:
        done = project.check("--grade=security", "--sarif", "-", *_review(model))
    jsonschema.validate(done.json, json.loads(schema.read_text()))
    (run,) = done.json["runs"]
    results = {result["ruleId"]: result for result in run["results"]}
    place = results["command-injection"]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20app/%C3%A9.py"
    assert place["region"]["startLine"] == 6
    assert {name: result["level"] for name, result in results.items()} == {
        "syntax-error": "error",
        "command-injection": "warning",
        "model-opinion": "note",
    }
    assert results["model-opinion"]["message"]["text"].endswith("\\[this\\](x)")
    assert not run["invocations"][0]["executionSuccessful"]


def _review(server):
    return "--review", "openai/judge", "--base-url", server.url


def _says(message, **fields):
    return json.dumps({"findings": [{"line": 1, "severity": "high", "message": message} | fields]})


def test_a_review_is_an_opinion_that_cannot_pose_as_a_finding_or_fail_the_gate(project):
    project.write({"a.py": "x = 1\n"})
    forged = {"path": "b.py", "line": 99, "rule": "sql-injection", "dimension": "security"}
    reply = _says("Bad.\na.py:1: high B608: worse", **forged)
    with ModelServer(lambda call: f"Here [it] is:\n```json\n{reply}\n```") as model:
        report = project.report("--fail-on", "low", *_review(model))
        again = project.check("--grade=policy", "--fail-on", "low", *_review(model))
    (found,) = report["findings"]
    assert [found[name] for name in forged] == ["a.py", 1, "model-opinion", "review"]
    assert found["message"] == "Opinion of openai/judge: Bad. a.py:1: high B608: worse"
    assert again.status == 0
    assert len(model.calls) == 1, "the second check is to use the stored reply"


@pytest.mark.parametrize("reply", ["Looks fine to me, since x = [].", OUTAGE])
def test_a_review_that_fails_is_not_taken_for_a_clean_one(project, reply):
    project.write({"a.py": "print(1)\n"})
    with ModelServer(lambda call: reply) as model:
        done = project.check("--grade=policy", "--json", *_review(model))
    assert done.status == 3
    assert done.json["review"]["files"] == 0
    assert [finding["rule"] for finding in done.json["findings"]] == ["banned-call"]


@given(st.text('[]{}":, \nmessagefindings', max_size=40))
def test_any_reply_gives_usable_items_or_none(reply):
    assert all(isinstance(item["message"], str) for item in read_items(reply) or ())
