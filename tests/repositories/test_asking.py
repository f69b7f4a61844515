"""Repository tasks through the commands: a model's edits, and files of predictions."""

import json

import pytest
from model_server import ModelServer
from repository_support import BUGGY, CODE, FIXED, PROJECT, as_files, patch_of, write_task
from support import read_rows, write_rows

from codetrial.core.attempts import Answer, Grade
from codetrial.core.errors import InputError
from codetrial.core.samples import read_samples
from codetrial.graders.base import Submission, Workshop
from codetrial.graders.repository.files import as_changed_files
from codetrial.repositories.diffs import changed
from codetrial.repositories.edits import read_edits
from codetrial.repositories.patches import apply_patch
from codetrial.repositories.retrieval import CHARACTERS, likely_files
from codetrial.suites.folder import load_folder

EDIT = "<<<<<<< SEARCH\n    return a - b\n=======\n    return a + b\n>>>>>>> REPLACE\n"
FILES = as_files(PROJECT)


def test_direct_shows_the_code_but_no_hidden_test_and_its_edit_is_graded(cli, tmp_path):
    task = write_task(tmp_path / "task")
    with ModelServer(lambda call: f"Like so:\n\n```python\n{CODE}\n{EDIT}```") as server:
        done = cli("run", task, "--model", "openai/any", "--base-url", server.url, "--json")
    assert done.result["metrics"]["pass@1"]["value"] == 1
    assert "return a - b" in server.calls[0].prompt
    assert "test_add" not in server.calls[0].prompt
    assert "+    return a + b" in cli("show", "last", "task").out


def test_a_saved_reply_is_read_as_a_run_reads_it_but_a_prediction_must_apply(cli, tmp_path):
    miscounted = patch_of({CODE: FIXED}).replace("@@ -1,5", "@@ -1,2")
    answers = [{"reply": f"{CODE}\n{EDIT}"}, {"reply": miscounted}, {"model_patch": miscounted}]
    rows = write_rows(tmp_path / "p", [{"task_id": "task", **each} for each in answers])
    cli("score", rows, "--suite", write_task(tmp_path / "task"), "--out", "out")
    statuses = [row["status"] for row in read_rows(tmp_path / "out")]
    assert statuses == ["pass", "pass", "compile_error"]


def test_a_strategy_for_single_files_is_refused(cli, tmp_path):
    done = cli("run", write_task(tmp_path / "task"), "--model", "noop", "--strategy", "repair")
    assert (done.status, "cannot change a repository" in done.err) == (2, True)


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>{CODE}\n{EDIT.replace('+', '*')}</think>In `{CODE}`:\n{EDIT}",
        f"{CODE}\n{EDIT}".replace("\n", "\r\n"),
        f"```diff\n--- {CODE}\n+++ {CODE}\n@@ ... @@\n def add(a, b):\n-    return a - b\n"
        "+    return a + b\n```\nThat is all.",
    ],
    ids=["after reasoning", "Windows", "a diff without numbers"],
)
def test_edits_are_found_in_a_reply(reply):
    patch = read_edits(reply, FILES).tree["changes.patch"]
    assert changed(FILES, apply_patch(FILES, patch)) == as_files(PROJECT | {CODE: FIXED})


@pytest.mark.parametrize(
    ("reply", "status", "detail"),
    [
        ("I cannot.", "no_code", "no edit"),
        (f"other.py\n{EDIT}", "compile_error", "no file 'other.py'"),
        (f"{CODE}\n{EDIT.replace('a - b', 'b')}", "compile_error", "match nothing"),
    ],
)
def test_a_reply_without_usable_edits_says_why(reply, status, detail):
    answer = read_edits(reply, FILES)
    assert (answer.status, detail in answer.detail) == (status, True)


def test_the_likeliest_file_comes_first_and_a_long_one_is_cut_to_what_matters():
    filler = "".join(f"def other_{n}():\n    pass\n" for n in range(3000))
    texts = {f"m{n}.py": "def unrelated():\n    pass\n" for n in range(20)}
    shown = likely_files("`double` is wrong", as_files(texts | {"z.py": filler + BUGGY + filler}))
    assert next(iter(shown)) == "z.py"
    assert "def double" in shown["z.py"]
    assert sum(map(len, shown.values())) <= CHARACTERS


ROWS = [
    {"instance_id": "a__b-1", "model_name_or_path": "m", "model_patch": "diff"},
    {"instance_id": "a__b-2", "model_name_or_path": "m", "model_patch": None},
]


@pytest.mark.parametrize(
    "text",
    [
        "".join(json.dumps(row) + "\n" for row in ROWS),
        json.dumps(ROWS),
        json.dumps({row["instance_id"]: row for row in ROWS}),
        json.dumps({r["instance_id"]: {"model_patch": r["model_patch"]} for r in ROWS}, indent=2),
    ],
    ids=["lines", "array", "object", "object with ids as keys only"],
)
def test_predictions_are_read_in_each_layout(tmp_path, text):
    (path := tmp_path / "predictions").write_text(text)
    found = [(sample.task_id, sample.kind, sample.text) for sample in read_samples(path)]
    assert found == [("a__b-1", "patch", "diff"), ("a__b-2", "patch", "")]


def test_a_prediction_with_its_patch_under_another_name_gets_a_hint(tmp_path):
    with pytest.raises(InputError, match=r":1: .*'patch'.*rename it to `model_patch`"):
        list(read_samples(write_rows(tmp_path / "p", [{"instance_id": "a", "patch": "diff"}])))


def test_empty_patches_fail_unrun_and_tampering_shows_in_the_results(cli, tmp_path):
    patches = [None, " \n", patch_of({CODE: FIXED, "pytest.ini": "[pytest]\naddopts = -k no\n"})]
    rows = write_rows(tmp_path / "p", [{"instance_id": "task", "model_patch": p} for p in patches])
    with rows.open("a") as file:
        file.write('{"instance_id": "not chosen", "model_patch": ""}\n')
    flags = ("--tasks", "task", "--out", "out", "--json")
    done = cli("score", rows, "--suite", write_task(tmp_path / "task"), *flags)
    results = read_rows(tmp_path / "out")
    assert [row["status"] for row in results] == ["no_code", "no_code", "pass"]
    assert "pytest.ini" in results[2]["tampering"][0]
    assert any("1 of 3 answers touched the tests" in note for note in done.result["notes"])


def test_analysers_get_the_files_that_a_patch_changes_as_they_were_and_are(tmp_path, sandbox):
    (task,) = load_folder(write_task(tmp_path / "task")).tasks
    answer = Answer(trees=({"changes.patch": patch_of({CODE: FIXED, "tests/test_new.py": "1"})},))
    submission = Submission(task=task, answer=answer, verdict=Grade())
    shown = as_changed_files(submission, Workshop(sandbox=sandbox, workers=1))
    assert (shown.task.brief.files, shown.answer.tree) == ({CODE: BUGGY}, {CODE: FIXED})
