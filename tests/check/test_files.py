import os

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.engine.checks.changes import compare
from codetrial.engine.checks.project import is_excluded
from codetrial.engine.checks.sources import decode

BANNED = "print(1)\n"


def test_a_folder_is_searched_for_the_projects_own_files_only(project, tmp_path):
    (tmp_path / "outside.py").write_text(BANNED)
    project.commit({"app/a.py": BANNED, ".gitignore": "made/\nlocal.py\n"})
    skipped = ["made/b.py", "local.py", ".hidden/c.py", "env/d.py", "node_modules/e.py", "f.txt"]
    project.write(dict.fromkeys(skipped, BANNED) | {"env/pyvenv.cfg": ""})
    project.write({"tool": f"#!/usr/bin/env python3\n{BANNED}"})
    (project.path / "app/loop").symlink_to(project.path)
    (project.path / "again.py").symlink_to("app/a.py")
    (project.path / "out.py").symlink_to(tmp_path / "outside.py")
    os.mkfifo(project.path / "pipe.py")
    assert project.places(".", "app") == [
        ("app/a.py", 1, "banned-call"),
        ("tool", 2, "banned-call"),
    ]
    assert [place[0] for place in project.places("made", "local.py")] == ["local.py", "made/b.py"]


def test_a_file_that_cannot_be_parsed_or_decoded_is_a_finding(project):
    project.write(
        {
            "cookie.py": "# coding: latin-1\rprint('é')\r".encode("latin-1"),
            "marked.py": "print('é')\r\n".encode("utf-8-sig"),
            "wide.py": f"\n{BANNED}".encode("utf-16"),
            "western.py": "\nx = 'café'\n".encode("cp1252"),
            "binary.py": b"\xff\x00\x81" * 9,
            "unknown.py": "# coding: rot13\n",
            "broken.py": "x = 1\ndef f(:\n",
            "large.py": "#" * (2 << 20),
            os.fsdecode(b"odd\xff.py"): BANNED,
        }
    )
    assert project.places() == [
        ("binary.py", 1, "encoding-error"),
        ("broken.py", 2, "syntax-error"),
        ("cookie.py", 2, "banned-call"),
        ("large.py", 1, "file-too-large"),
        ("marked.py", 1, "banned-call"),
        ("odd\\xff.py", 1, "banned-call"),
        ("unknown.py", 1, "encoding-error"),
        ("western.py", 2, "encoding-error"),
        ("wide.py", 1, "encoding-error"),
        ("wide.py", 2, "banned-call"),
    ]


@given(st.sampled_from([b"", b"\xef\xbb\xbf", b"\xff\xfe", b"#coding:utf-16\n"]), st.binary())
def test_any_bytes_give_text_or_a_reason(start, rest):
    source, fault = decode(start + rest)
    assert fault or source is not None
    assert "\r" not in (source or "").encode().decode()


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [("gen", True), ("app/gen/", True), ("*_pb2.py", True), ("**/gen/*", True), ("/gen", False),
     ("ge", False)],
)  # fmt: skip
def test_an_exclusion_matches_a_name_or_a_path_from_the_root(pattern, expected):
    assert is_excluded("app/gen/a_pb2.py", [pattern]) is expected


@pytest.mark.parametrize(
    ("settings", "arguments", "words"),
    [
        ("", ["nowhere.py"], "no such file"),
        ("", ["empty"], "no Python file"),
        ("", ["--baseline", "absent.json"], "--write-baseline"),
        ("", ["--write-baseline", "a.py"], "not a baseline"),
        ("", ["--sarif", "a.py"], "would write over a.py"),
        ("", ["--python", "absent/python"], "no such interpreter"),
        ("", ["--mutants", "0"], "`mutants` cannot be 0"),
        ("", ["--since", "main"], "needs a git repository"),
        ("[check]\nfailon = 'high'", [], "Did you mean `fail_on`?"),
        ("[check]\nreview = 'openai/x'", [], "no setting `review`"),
        ("[policy]\nbanned_calls = 3", [], "[policy]: `banned_calls` cannot be 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(project, settings, arguments, words):
    project.write({"a.py": BANNED, "empty/notes.txt": "", "codetrial.toml": settings})
    done = project.check(*arguments)
    assert (done.status, done.out) == (2, "")
    assert words in done.err
    assert (project.path / "a.py").read_text() == BANNED


def test_since_reports_only_what_this_branch_changed(project):
    moved = "".join(f"x{n} = {n}\n" for n in range(9)) + BANNED
    project.commit({"a.py": BANNED, "same.py": BANNED, "old.py": moved, "theirs.py": BANNED})
    project.git("branch", "work")
    project.commit({"theirs.py": "x = 1\n"})
    project.git("switch", "work")
    project.git("mv", "old.py", "renamed.py")
    project.write({"a.py": f"print(2)\nx = 1\n{BANNED}", "untracked.py": BANNED})
    assert project.places("--since", "main") == [
        ("a.py", 1, "banned-call"),
        ("untracked.py", 1, "banned-call"),
    ]


def test_since_reports_a_fault_that_the_change_causes_on_another_line(project):
    body = "\n\ndef f():\n    return value(1)\n"
    project.commit({"a.py": f"from math import sqrt as value{body}"})
    project.write({"a.py": f"from builtins import print as value{body}"})
    assert ("a.py", 4, "banned-call") in project.places("--since", "HEAD")


def test_git_runs_nothing_that_the_repository_configures(project, tmp_path):
    project.commit({"a.py": "x = 1\n", ".gitattributes": "* filter=mark diff=mark\n"})
    mark = tmp_path / "mark"
    for name in ("core.fsmonitor", "filter.mark.clean", "diff.mark.textconv", "diff.external"):
        project.git("config", name, f"touch {mark}; true")
    project.write({"a.py": BANNED})
    assert project.places("--since", "HEAD") == [("a.py", 1, "banned-call")]
    assert project.check(f"--since=--output={mark}").status == 2
    assert not mark.exists()
    project.git("diff")
    assert mark.exists(), "git itself would have run them"


@given(*[st.lists(st.sampled_from("abc"), max_size=8)] * 2)
def test_the_untouched_lines_were_all_there_before_and_in_order(before, now):
    change = compare("\n".join(before), "\n".join(now))
    kept = [line for number, line in enumerate(now, 1) if number not in change.lines]
    remaining = iter(before)
    assert all(line in remaining for line in kept)


def test_a_test_helper_that_runs_its_argument_does_not_block_but_outside_data_does(project):
    code = """\
        import subprocess, sys
        def run(code):
            subprocess.run([sys.executable, "-c", code], check=True)
            eval(input())
        """
    project.write({"tool.py": code, "tests/test_tool.py": code})
    found = project.report(grade="security")["findings"]
    assert sorted((each["path"], each["line"], each["severity"]) for each in found) == [
        ("tests/test_tool.py", 3, "low"),
        ("tests/test_tool.py", 4, "high"),
        ("tool.py", 3, "medium"),
        ("tool.py", 4, "high"),
    ]


def test_since_leaves_out_what_a_test_file_had_before(project):
    old = "def run(code):\n    eval(code)\n"
    project.commit({"tests/test_tool.py": old})
    project.write({"tests/test_tool.py": f"{old}def again(code):\n    exec(code)\n"})
    found = project.report("--since", "HEAD", grade="security")["findings"]
    assert [each["line"] for each in found] == [4]
