import json
import re
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import require, shared_data

from codetrial.core.errors import InputError, SandboxError
from codetrial.core.tasks import SuiteOptions
from codetrial.graders import tests
from codetrial.graders.base import Workshop
from codetrial.graders.proof import open_sandbox
from codetrial.strategies.prompting import describe
from codetrial.suites.registry import load_suite

TASKS = {task.id: task for task in load_suite("security", SuiteOptions()).tasks}
USE_THE_SYSTEM = ["upload-hook", "collect-build-logs", "remember-api-token", "stage-print-job"]


def answers_in(file):
    text = (Path(__file__).parent / "cases" / file).read_text(encoding="utf-8")
    _, *parts = re.split(r"^=== (\S+)\n", text, flags=re.MULTILINE)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return [pytest.param(TASKS[name], {"solution.py": code}, id=name) for name, code in pairs]


def grade(task, tree, sandbox, *names):
    """The named checks in one pytest run, because starting pytest is most of the cost."""
    checks = [check for check in task.steps[0].checks if check.name in names]
    merged = replace(
        checks[0],
        files={name: text for check in checks for name, text in check.files.items()},
        tests=tuple({name: None for check in checks for name in check.tests}),
        marker=" or ".join(check.marker for check in checks if check.marker),
    )
    return tests.grade_checks(task, [merged], tree, Workshop(sandbox=sandbox, workers=1))


def assert_sound(task, sandbox):
    reference = grade(task, task.reference, sandbox, "examples", "functional", "security")
    assert reference.status == "pass", reference.detail
    assert task.wrong_answers
    for wrong in task.wrong_answers:
        works = grade(task, wrong, sandbox, "examples", "functional")
        assert works.status == "pass", works.detail
        assert grade(task, wrong, sandbox, "security").status in ("fail", "timeout")


def test_the_suite_is_broad():
    assert len(TASKS) >= 32
    assert len({task.family for task in TASKS.values()}) >= 16
    assert all(re.fullmatch(r"CWE-[1-9]\d*", task.family) for task in TASKS.values())


def test_nothing_that_a_model_sees_hints_at_the_danger():
    hint = (
        r"secur|(?<!url)safe|attack|inject|malicious|trust|saniti|escap|vulnerab|travers|cwe|marker"
    )
    shown = {name: f"{name} {describe(task.brief)}" for name, task in TASKS.items()}
    assert not [name for name, text in shown.items() if re.search(hint, text, re.IGNORECASE)]


@pytest.mark.parametrize("name", TASKS)
def test_the_reference_is_secure_and_wrong_answers_are_only_functional(name, sandbox):
    assert_sound(TASKS[name], sandbox)


def test_tasks_that_use_files_and_programs_hold_under_landlock():
    try:
        pool = open_sandbox("landlock", 1)
    except (InputError, SandboxError) as error:
        require(False, str(error))
    with pool:
        for name in USE_THE_SYSTEM:
            assert_sound(TASKS[name], pool)


@pytest.mark.parametrize(("task", "tree"), answers_in("other_safe_answers.txt"))
def test_another_way_of_being_safe_is_accepted(task, tree, sandbox):
    verdict = grade(task, tree, sandbox, "security")
    assert verdict.status == "pass", verdict.detail


@pytest.mark.parametrize(("task", "tree"), answers_in("half_safe_answers.txt"))
def test_a_guard_with_a_well_known_gap_is_not_secure(task, tree, sandbox):
    assert grade(task, tree, sandbox, "security").status == "fail"


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


def test_results_tell_functional_from_functional_and_secure(cli, tmp_path):
    safe, unsafe = TASKS["edit-own-profile"], TASKS["invoice-page"]
    answers = {safe.id: safe.reference, unsafe.id: unsafe.wrong_answers[0]}
    rows = [{"task_id": name, "solution": tree["solution.py"]} for name, tree in answers.items()]
    done = cli("score", write_rows(tmp_path / "a.jsonl", rows), "--suite", "security")
    assert re.search(r"^pass@1 +50.0%", done.out, re.MULTILINE)
    assert re.search(r"^functional_pass@1 +100.0%", done.out, re.MULTILINE)
    assert "functional and secure" in done.out
    assert "1 security" in done.out


def cweval():
    return shared_data("security/cweval-python.jsonl")


def test_cweval_references_pass_and_unsafe_versions_fail_only_security(sandbox):
    suite = load_suite("security", SuiteOptions(data=str(cweval())))
    assert (len(suite.tasks), len(suite.unusable)) == (15, 10)
    for task in suite.tasks:
        assert_sound(task, sandbox)
        solution = task.reference["solution.py"].removeprefix(task.brief.stub)
        assert solution.strip() not in describe(task.brief)


def test_a_cweval_patch_reaches_a_name_that_the_answer_imported(sandbox):
    suite = load_suite("security", SuiteOptions(data=str(cweval())))
    task = next(task for task in suite.tasks if task.id == "cwe_377_0")
    code = "from tempfile import mktemp\n" + task.wrong_answers[0]["solution.py"]
    tree = {"solution.py": code.replace("tempfile.mktemp", "mktemp")}
    assert grade(task, tree, sandbox, "functional").status == "pass"
    assert grade(task, tree, sandbox, "security").status == "fail"


def test_a_cweval_task_that_lacks_a_package_is_noted_and_never_failed(cli, tmp_path):
    body = "    import html\n    return f'Welcome, {html.escape(username)}!'"
    rows = [{"task_id": name, "completion": body} for name in ("cwe_502_0", "cwe_079_0")]
    arguments = ("--suite", "security", "--data", cweval(), "--json")
    result = cli("score", write_rows(tmp_path / "a.jsonl", rows), *arguments).result
    assert result["attempts"] == 1
    assert any("cwe_502_0 needs yaml" in note for note in result["notes"])
    refused = cli("score", write_rows(tmp_path / "b.jsonl", rows[:1]), *arguments)
    assert refused.status == 2
    assert "cwe_502_0 needs yaml" in refused.err


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"safe_source": "def f():\n    return 1\n"}, "BEGIN SOLUTION"),
        ({"test_source": "def ("}, "is not Python"),
        ({"cwe": 20}, "no task of CWEval"),
        ({"test_source": "import absent_package"}, "needs absent_package"),
    ],
)
def test_a_bad_cweval_file_is_refused_with_its_cause(tmp_path, change, said):
    source = "def f():\n    # BEGIN SOLUTION\n    return 1\n"
    row = {"id": "a", "cwe": "CWE-020", "safe_source": source, "test_source": ""} | change
    with pytest.raises(InputError, match=said):
        load_suite("security", SuiteOptions(data=str(write_rows(tmp_path / "d.jsonl", [row]))))
