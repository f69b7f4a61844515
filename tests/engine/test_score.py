"""`score`."""

import gzip
import io
import json
import subprocess
import sys
from pathlib import Path

import pytest
from support import read_rows, shared_data, write_rows

from codetrial.engine import own_code
from codetrial.graders import tests

CASES = Path(__file__).parents[1] / "cases"
ROWS = [
    {"task_id": "T/1", "completion": "    return x + 1", "note": "é"},
    {"task_id": 2, "solution": "def add_2(x): return 0"},
    {"task_id": "T/1", "reply": "```python\ndef add_1(x): return x\n```"},
    {"task_id": "T/1", "completion": "    return x + 1"},
]
TEXT = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


@pytest.fixture
def score(cli, adding_suite):
    return lambda samples, *more: cli(
        "score", samples, "--suite", *adding_suite, "--out", "out.jsonl", *more
    )


@pytest.mark.parametrize("level", ["namespace", "landlock"])
@pytest.mark.parametrize("file", ["verdicts.jsonl", "replies.jsonl"])
def test_every_known_case_gets_its_verdict(cli, file, level):
    shared_data("humaneval")
    limits = ("--timeout", 0.7, "--memory", 512, "--sandbox", level)
    assert cli("score", CASES / file, "--suite", "humaneval", *limits, "--out", "o").status == 0
    for row in read_rows("o"):
        assert row["passed"] is row["expect"], row
        assert row["status"] in row.get("expect_status", [row["status"]]), row


def test_results_follow_the_input_and_keep_its_fields(score, tmp_path):
    finished = score(write_rows(tmp_path / "s", ROWS), "--json", "-k", "1,2")
    rows = read_rows("out.jsonl")
    assert all(row.items() >= given.items() for row, given in zip(rows, ROWS, strict=True))
    assert [(row["sample"], row["passed"]) for row in rows] == [
        (0, True),
        (0, False),
        (1, False),
        (2, True),
    ]
    assert rows[1]["detail"] == "add_2(10) returned 0, expected 12"
    result = finished.result
    assert result["metrics"].keys() == {"pass@1"}
    assert result["metrics"]["pass@1"]["value"] == pytest.approx((2 / 3 + 0) / 2)
    assert (result["tasks"], result["subset"], result["flipping"]) == (2, True, ["T/1"])
    assert "pass@2 is left out" in result["notes"][1]


def test_the_default_ks_are_one_and_the_number_of_samples(score, tmp_path):
    metrics = score(write_rows(tmp_path / "s", [ROWS[0], *ROWS[2:]]), "--json").result["metrics"]
    assert {k: v["value"] for k, v in metrics.items()} == pytest.approx(
        {"pass@1": 2 / 3, "pass@3": 1, "pass^3": 0}
    )


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n\r\n").encode("utf-16"),
        gzip.compress(TEXT.encode()),
        json.dumps(ROWS, indent=2).encode(),
    ],
    ids=["bom", "utf-16", "gzip", "array"],
)
def test_a_file_as_people_save_it_gives_the_clean_result(score, tmp_path, content):
    score(write_rows(tmp_path / "clean", ROWS))
    clean = read_rows("out.jsonl")
    (tmp_path / "saved.txt").write_bytes(content)
    assert (score("saved.txt").status, read_rows("out.jsonl")) == (0, clean)


def test_samples_come_from_standard_input_or_a_folder(score, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    assert score("-", "--json").result["attempts"] == 4
    (tmp_path / "all" / "T_3").mkdir(parents=True)
    (tmp_path / "all" / "T_3" / "0.py").write_text("def add_3(x): return x + 3")
    assert score("all", "--json").result["metrics"]["pass@1"]["value"] == 1


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "JSON"),
        ('{"task_id": "T/9", "completion": ""}', "'T/9' is not in"),
        ('{"task_id": "T/1"}', "completion"),
    ],
)
def test_a_bad_line_is_refused_before_anything_runs(cli, score, tmp_path, line, cause):
    (tmp_path / "s").write_text(f"{TEXT}{line}\n")
    finished = score("s", "--json")
    assert (finished.status, finished.out) == (2, "")
    assert "s:5" in finished.err
    assert cause in finished.err
    assert cli("show", "--json").json["runs"] == []


def test_chat_replies_in_a_completion_file_are_pointed_out(score, tmp_path):
    samples = write_rows(
        tmp_path / "s",
        [{"task_id": "T/1", "completion": "Sure!\n```python\ndef add_1(x): return x + 1\n```"}],
    )
    assert "--extract" in score(samples).err
    assert score(samples, "--extract", "--json").result["metrics"]["pass@1"]["value"] == 1


def test_duplicates_run_once_and_only_repeatable_verdicts_are_cached(score, tmp_path, monkeypatch):
    ran, grade = [], tests.grade
    monkeypatch.setattr(tests, "grade", lambda *given: ran.append(given) or grade(*given))
    samples = write_rows(
        tmp_path / "s", [*ROWS, {"task_id": "T/4", "completion": "    while True: pass"}]
    )

    def runs(*more):
        ran.clear()
        score(samples, "--timeout", 0.2, *more)
        return len(ran)

    assert [
        runs(),
        runs(),
        runs("--no-cache"),
        runs("--memory", 999),
        runs("--sandbox", "landlock"),
    ] == [4, 1, 4, 4, 4]
    monkeypatch.setattr(own_code, "digest_of", lambda *_: "another release")
    assert runs() == 4


def test_verdicts_hold_when_the_machine_is_overloaded(score, tmp_path):
    busy = "    import time\n    while time.process_time() < 0.3: pass\n    return x + {}"
    samples = write_rows(
        tmp_path / "s", [{"task_id": f"T/{n}", "completion": busy.format(n)} for n in range(6)]
    )
    hogs = [
        subprocess.Popen(["timeout", "60", "sh", "-c", "while :; do :; done"]) for _ in range(6)
    ]
    try:
        finished = score(samples, "--timeout", 0.5, "--workers", 6, "--json")
    finally:
        for hog in hogs:
            hog.terminate()
            hog.wait()
    assert finished.result["metrics"]["pass@1"]["value"] == 1


def test_an_answers_text_cannot_drive_the_terminal(cli, score, tmp_path):
    nasty = "    raise ValueError('\\x1b[2J[red]\\ud800')  # \x1b]0;title\x07"
    finished = score(write_rows(tmp_path / "s", [{"task_id": "T/1", "completion": nasty}]))
    for text in (finished.out, cli("show", "last", "1").out):
        assert "[red]" in text
        assert "\x1b" not in text


def test_a_shells_lower_limit_is_named_and_its_verdicts_are_not_kept(cli, adding_suite, tmp_path):
    code = "import mmap\nmmap.mmap(-1, 3 << 30, mmap.MAP_PRIVATE)\ndef add_1(x): return x + 1"
    samples = write_rows(tmp_path / "s.jsonl", [{"task_id": 1, "solution": code}])
    arguments = ["score", str(samples), "--suite", *map(str, adding_suite), "--json"]
    limited = ["bash", "-c", 'ulimit -v 2097152; exec "$@"', "-", sys.executable, "-m", "codetrial"]
    first = subprocess.run([*limited, *arguments], capture_output=True, text=True, timeout=120)
    assert "`ulimit -v` is 2048 MB" in first.stderr
    assert json.loads(first.stdout)["results"][0]["metrics"]["pass@1"]["value"] == 0
    assert cli(*arguments).result["metrics"]["pass@1"]["value"] == 1
