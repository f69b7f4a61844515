import contextlib
import random
import shutil
import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from repository_support import as_files, commit, git
from support import require

from codetrial.core.sources import LINK, PATCH_FILE, PLAIN_FILE, PROGRAM
from codetrial.languages.python.runtime import checkout
from codetrial.repositories.diffs import answer_from, changed, changes_between, write_patch
from codetrial.repositories.edits import changes_in, patch_in
from codetrial.repositories.origins import read_folder
from codetrial.repositories.patch_text import BadPatch
from codetrial.repositories.patches import apply_patch

_LINES = [
    b"a\n",
    b"b\n",
    b"\n",
    b"c\r\n",
    b"-- x\n",
    b"++ y\r\n",
    b"@@ -1 +1 @@\n",
    b"\\ z",
    b"\xff",
    b"\0",
]
_CONTENT = st.lists(st.sampled_from(_LINES), max_size=12).map(b"".join)
_FILE = st.tuples(_CONTENT, st.sampled_from([PLAIN_FILE, PROGRAM])) | st.just((b"target", LINK))
_NAMES = ["a.py", "d/b.py", "with space", 'q"uote', "é/ü.txt", "tab\tbed", "b/a.py", "x b/y"]
_FILES = st.dictionaries(st.sampled_from(_NAMES), _FILE, max_size=4)
NUMBERS = as_files({"n.txt": "".join(f"{n}\n" for n in range(1, 21))})
HEAD = "--- a/n.txt\n+++ b/n.txt\n"


@given(_FILES, _FILES)
@settings(max_examples=200)
def test_a_written_patch_turns_one_tree_into_the_other(before, after):
    patch = write_patch(before, changes_between(before, after))
    assert changed(before, apply_patch(before, patch, fuzz=0)) == after


@given(_FILES, _FILES)
@settings(max_examples=15)
def test_git_and_we_apply_each_others_patches(tmp_path_factory, before, after):
    folder = tmp_path_factory.mktemp("git")
    checkout.write(before, str(folder))
    commit(folder, "start", {"keep": "1"})
    before, after = (files | as_files({"keep": "1"}) for files in (before, after))
    ours = write_patch(before, changes_between(before, after))
    git(folder, "apply", "--allow-empty", stdin=ours.encode())
    assert read_folder(folder) == after
    git(folder, "add", "-A")
    with contextlib.suppress(UnicodeError):
        theirs = git(folder, "diff", "--cached", "--binary", "-M").decode()
        assert changed(before, apply_patch(before, theirs)) == after


def test_a_binary_delta_and_a_rename_from_git_apply(tmp_path):
    data = random.Random(0).randbytes(5000)
    before = {"big.bin": (data, PLAIN_FILE), **NUMBERS}
    after = {"big.bin": (data[:900] + b"new" + data[900:], PLAIN_FILE), "m/n.txt": NUMBERS["n.txt"]}
    checkout.write(before, str(tmp_path))
    commit(tmp_path, "start")
    checkout.write(changes_between(before, after), str(tmp_path))
    commit(tmp_path, "change")
    patch = git(tmp_path, "diff", "--binary", "-M", "HEAD~").decode()
    assert "\ndelta " in patch and "\nrename from " in patch
    assert changed(before, apply_patch(before, patch)) == after


@pytest.mark.parametrize(
    ("date", "left"),
    [
        ("1970-01-01 00:00:00.000000000 +0000", None),
        ("1969-12-31 19:00:00.000000000 -0500", None),
        ("2024-01-01 00:00:00.000000000 +0000", (b"", PLAIN_FILE)),
    ],
)
def test_gnu_diff_deletes_a_file_by_dating_it_to_the_epoch(date, left):
    patch = f"--- a/f\t2024-01-01 00:00:00 +0000\n+++ b/f\t{date}\n@@ -1 +0,0 @@\n-1\n"
    assert apply_patch(as_files({"f": "1\n"}), patch) == {"f": left}


def test_on_a_file_that_has_drifted_we_do_what_git_and_then_gnu_patch_do(tmp_path):
    require(shutil.which("patch"), "needs GNU patch")
    draw, outcomes = random.Random(1), set()

    def edited(lines, edits):
        lines = list(lines)
        for _ in range(edits):
            at = draw.randrange(len(lines))
            lines[at : at + draw.randrange(2)] = [f"new {draw.random()}\n"] * draw.randrange(2)
        return lines

    for _ in range(120):
        lines = [f"line {n}\n" for n in range(25)]
        old, new = (as_files({"f": "".join(each)}) for each in (lines, edited(lines, 2)))
        drifted = as_files({"f": "".join(edited(lines, 5))})
        if not (patch := write_patch(old, new)):
            continue
        checkout.write(drifted, str(tmp_path))
        tools = (["git", "apply"], ["patch", "--force", "--fuzz=5", "-p1"])
        runs = (
            subprocess.run(t, cwd=tmp_path, input=patch.encode(), capture_output=True)
            for t in tools
        )
        tool = next((run.args[0] for run in runs if run.returncode == 0), None)
        try:
            ours = changed(drifted, apply_patch(drifted, patch))["f"][0]
        except BadPatch:
            ours = None
        assert ours == ((tmp_path / "f").read_bytes() if tool else None)
        outcomes.add(tool)
    assert outcomes == {"git", "patch", None}


@pytest.mark.parametrize(
    "patch",
    [
        HEAD + "@@ -4,3 +4,3 @@\n 4\n-5\n+five\n 6",
        "Here it is:\n```diff\n" + HEAD + "@@ -9,3 +9,3 @@\n 4\n-5\n+five\n 6\n```\n",
        (HEAD + "@@ -4,3 +4,3 @@\n 4\n-5\n+five\n 6\n").replace("\n", "\r\n"),
        "--- a/n.txt.orig\t2024-01-01\n+++ b/n.txt\t2024-01-01\n@@ -5 +5 @@\n-5\n+five\n",
    ],
    ids=["no last line end", "prose and a wrong line", "saved on Windows", "GNU diff"],
)
def test_patches_as_people_and_models_write_them(patch):
    assert apply_patch(NUMBERS, patch)["n.txt"][0] == NUMBERS["n.txt"][0].replace(
        b"\n5\n", b"\nfive\n"
    )


@pytest.mark.parametrize(
    ("patch", "cause"),
    [
        ("I could not solve it.", "not a unified diff"),
        (HEAD + "@@ -4,3 +4,3 @@\n 4\n-55\n+five\n 6\n", "does not match"),
        (HEAD + "@@ -4,9 +4,3 @@\n 4\n-5\n+five\n 6\n", "other lines than it says"),
        ("--- a/no.txt\n+++ b/no.txt\n@@ -1 +1 @@\n-1\n+2\n", "there is no no.txt"),
        ("--- /dev/null\n+++ b/n.txt\n@@ -0,0 +1 @@\n+1\n", "there already"),
        ("--- /dev/null\n+++ b/../out\n@@ -0,0 +1 @@\n+1\n", "not a file inside"),
        ("--- /dev/null\n+++ b/.git/config\n@@ -0,0 +1 @@\n+1\n", "not a file inside"),
        ("--- /dev/null\n+++ b/n.txt/x\n@@ -0,0 +1 @@\n+1\n", "both a folder and a file"),
        (f"--- /dev/null\n+++ b/{'x' * 300}\n@@ -0,0 +1 @@\n+1\n", "too long"),
        (write_patch({}, {"l": (b"/", LINK), "l/x": (b"1", PLAIN_FILE)}), "both a folder"),
    ],
)
def test_a_bad_patch_is_refused_with_its_cause(patch, cause):
    with pytest.raises(BadPatch, match=cause):
        apply_patch(NUMBERS, patch)


@given(_FILES, _FILES, st.randoms(use_true_random=False), st.booleans())
@settings(max_examples=200)
def test_a_mangled_patch_applies_or_is_refused(before, after, draw, is_reply):
    lines = write_patch(before, changes_between(before, after)).split("\n")
    for _ in range(3):
        at = draw.randrange(len(lines))
        lines[at] = draw.choice([*lines, lines[at][: draw.randrange(12)], lines[at] + "9"])
    try:
        text = "\n".join(lines)
        changes = changes_in(before, patch_in(text).tree.get(PATCH_FILE, "") if is_reply else text)
    except BadPatch:
        return
    assert all(not name.startswith("/") and ".." not in name.split("/") for name in changes)


def test_a_patch_saved_on_windows_keeps_the_line_ends_of_a_windows_file():
    patch = (HEAD + "@@ -1,2 +1,2 @@\n 1\n-2\n+two\n").replace("\n", "\r\n")
    assert apply_patch(as_files({"n.txt": "1\r\n2\r\n"}), patch)["n.txt"][0] == b"1\r\ntwo\r\n"


def test_a_patch_cannot_take_unbounded_memory_outside_the_sandbox():
    copy = "diff --git a/big b/{0}\ncopy from big\ncopy to {0}\n"
    with pytest.raises(BadPatch, match="too much work"):
        apply_patch({"big": (bytes(1 << 20), PLAIN_FILE)}, "".join(map(copy.format, range(600))))


def test_a_working_copy_becomes_an_answer_without_its_caches():
    litter = as_files({"__pycache__/n.pyc": "x", ".pytest_cache/v": "x"})
    assert answer_from(NUMBERS, NUMBERS | litter).status == "no_code"
    patch = answer_from(NUMBERS, litter | as_files({"new.py": "1\n"})).tree["changes.patch"]
    assert apply_patch(NUMBERS, patch) == {"n.txt": None, **as_files({"new.py": "1\n"})}
