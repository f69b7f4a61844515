import csv
import html
import io
import json
import re
import shlex
from xml.etree import ElementTree

import jsonschema
import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_runs import AWKWARD, make_run
from markdown_it import MarkdownIt
from support import ROOT, read_rows, require, write_rows

from codetrial.core.text import printable
from codetrial.reports import markdown
from codetrial.reports.highlighting import highlight
from codetrial.reports.junit import xml_text
from codetrial.reports.tables import cell

MIXED = {"small": ["PF", "LT", "E?", "--"], "large": ["PP", "PL", "PP", "PP"]}
GITHUB = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(
    st.sampled_from([*"`|\\*_[]()<>@#!$&~\n \"'", "<b>", "a", "www.a.b", '"""', "\x1b"])
).map("".join)


def test_junit_counts_failures_and_errors_apart_and_owns_up_to_missing_answers(cli):
    root = ElementTree.fromstring(cli("report", make_run(MIXED), "--format", "junit").out)
    large, small = root
    assert (large.get("name"), large.get("tests"), large.get("failures")) == (
        "sums: large",
        "8",
        "1",
    )
    assert [small.get(n) for n in ("tests", "failures", "errors", "skipped")] == [
        "7",
        "3",
        "2",
        "1",
    ]
    assert (root.get("tests"), root.get("failures"), root.get("errors")) == ("15", "4", "2")
    cases = {case.get("name"): [child.attrib for child in case] for case in small.iter("testcase")}
    assert cases["T/0"] == []
    assert cases["T/1 #1"] == [{"type": "timeout", "message": "wrong sum"}]
    assert cases["unfinished"][0]["message"] == "2 attempts have no answer"


def test_sarif_fits_the_published_schema_and_blames_no_model_for_an_error(cli):
    schema = ROOT / ".venv/sarif-schema.json"
    require(schema.exists(), "needs the SARIF schema: see docs/check.md")
    log = cli("report", make_run(MIXED, text=AWKWARD), "--format", "sarif").json
    jsonschema.validate(log, json.loads(schema.read_text()))
    (run,) = log["runs"]
    rules = [result["ruleId"] for result in run["results"]]
    assert rules == ["eval", "tests/fail", "tests/fail", "tests/timeout", "tests/fail"]
    place = run["results"][0]["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "sums/small/T/0/0/solution.py"
    assert "\\[link\\](x)" in run["results"][1]["message"]["text"]
    assert len({result["partialFingerprints"]["codetrial/v1"] for result in run["results"]}) == 5
    assert run["invocations"][0]["executionSuccessful"] is False


def test_a_failures_text_is_no_placeholder_in_sarif(cli):
    run = make_run({"m": ["F"]}, text="returned {0}\x1b")
    (*_, result) = cli("report", run, "--format", "sarif").json["runs"][0]["results"]
    assert result["message"]["text"] == "T/0: returned {{0}}\\x1b"


def test_a_printed_report_is_utf_8_whatever_the_locale(cli, monkeypatch):
    run, printed = make_run({"m": ["F"]}, text="é 😀"), io.BytesIO()
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", stream := io.TextIOWrapper(printed, "cp1252", "replace"))
        cli("report", run, "--format", "junit")
    stream.flush()
    assert ElementTree.fromstring(printed.getvalue()).findtext(".//failure") == "é 😀"


def test_csv_has_a_row_for_each_attempt_and_no_formula(cli):
    out = cli("report", make_run(MIXED, text=AWKWARD), "--format", "csv").out
    rows = list(csv.DictReader(io.StringIO(out)))
    assert len(rows) == 14
    assert [row["passed"] for row in rows[:6]] == ["true", "false", "false", "false", "", ""]
    assert rows[1]["detail"] == f"'{printable(AWKWARD)}"
    assert (rows[2]["scores.examples"], rows[2]["scores.tests"]) == ("1.0", "0.0")


def test_jsonl_holds_what_out_wrote_for_a_real_run(cli, adding_suite, tmp_path):
    samples = [{"task_id": f"T/{n}", "completion": "    return x + 1\n", "mine": n} for n in (1, 2)]
    given = write_rows(tmp_path / "samples.jsonl", samples)
    run = cli("score", given, "--suite", *adding_suite, "--out", "out.jsonl", "--json").json["run"]
    done = cli("report", "--output", "report.jsonl", "--json")
    assert done.json == {"output": str(tmp_path / "report.jsonl"), "format": "jsonl", "runs": [run]}
    rows = read_rows(tmp_path / "report.jsonl")
    assert [(row["run"], row["passed"]) for row in rows] == [(run, True), (run, False)]
    for row, written in zip(rows, read_rows(tmp_path / "out.jsonl"), strict=True):
        assert row.items() >= written.items()


def test_markdown_ranks_the_models_and_says_what_did_not_count(cli):
    out = cli("report", make_run(MIXED), "--format", "markdown").out
    assert out.index("| `large` | 87.5% (") < out.index("| `small` | 25.0% (")
    assert "small: 1 attempt ended in an error, and did not count." in out
    assert "not all graded on the same tasks" in out
    assert "```sh\ncodetrial run sums\n```" in out


def test_markdown_for_two_runs_gives_the_comparison(cli):
    runs = make_run({"m": ["P"] * 12}), make_run({"m": ["F"] * 9 + ["P"] * 3})
    compared = cli("compare", *runs, "--json").json
    out = cli("report", *runs, "--format", "markdown").out
    assert "**Worse**" in out
    assert f"differs by -75.0 ({100 * compared['difference']['low']:+.1f} to" in out
    assert "- Regressed (9): `T/0`, `T/1`" in out


def test_two_runs_with_no_task_in_common_are_still_reported(cli):
    done = cli("report", make_run({"m": ["P"]}), make_run({"m": ["?"]}), "--format", "markdown")
    assert done.status == 0
    assert "Not compared:" in done.out


def test_markdown_fits_a_comment_and_closes_what_it_opens(cli):
    run = make_run({f"model-{n}": ["F"] * 20 for n in range(20)}, text="é" * 200)
    out = cli("report", run, "--format", "markdown").out
    assert 50_000 < len(out.encode()) <= markdown.LIMIT
    assert out.count("<details>") == out.count("</details>")
    assert "Cut to fit" in out


def test_awkward_names_and_failures_stay_text_in_markdown_and_junit(cli):
    runs = [make_run({AWKWARD: [row]}, text=AWKWARD, suite=AWKWARD) for row in "FP"]
    page = GITHUB.render(cli("report", *runs, "--format", "markdown").out)
    assert not {"img", "a", "script"} & set(re.findall(r"<(\w+)", page))
    assert "@team" not in re.sub(r"(?s)<code.*?</code>", "", page)
    failure = ElementTree.fromstring(cli("report", runs[0], "--format", "junit").out).find(
        ".//failure"
    )
    assert failure.text == xml_text(AWKWARD)


@given(MARKUP)
def test_any_text_is_one_code_span_in_one_cell(text):
    tokens = GITHUB.parse(markdown.table(["a", "b"], [[markdown.span(text), "end"]]))
    first, second = [token.children for token in tokens if token.type == "inline"][2:]
    assert [token.type for token in first] == ["code_inline"]
    assert first[0].content.replace(" ", "") == "".join(printable(text).split())
    assert second[0].content == "end"


@given(MARKUP)
def test_prose_holds_only_words_and_code(text):
    tokens = GITHUB.parseInline(markdown.prose(text))[0].children
    assert {token.type for token in tokens} <= {"text", "code_inline"}
    assert not any(
        set("@#$") & set(t.content) or "www." in t.content for t in tokens if not t.markup
    )


@given(st.text(st.characters()))
def test_any_text_can_be_held_in_xml(text):
    element = ElementTree.Element("a", name=xml_text(text))
    parsed = ElementTree.fromstring(ElementTree.tostring(element, encoding="unicode"))
    assert parsed.get("name") == xml_text(text)


@given(st.text("=+-@ \t\r\na1"))
def test_no_cell_begins_like_a_formula(text):
    assert not cell(text).lstrip(" \n").startswith(tuple("=+-@\t\r"))
    assert cell(-1.5) == -1.5


@given(MARKUP, st.sampled_from(["a.py", "a.js", "a.diff", "unknown"]))
def test_highlighting_adds_only_spans_and_loses_nothing(source, path):
    bare = re.sub(r'<span class="\w+">|</span>', "", highlight(source, path))
    assert "<" not in bare
    assert html.unescape(bare) == printable(source).rstrip("\n") + "\n"


def test_a_string_of_several_lines_is_highlighted_as_one():
    shown = highlight('x = """a\nreturn\n"""  # it\'s\nreturn x\n', "a.py")
    assert re.findall(r'class="(\w)">return', shown) == ["s", "k"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nothing"], "there is no run 'nothing'"),
        (["--output", "report.txt"], "Add --format"),
        (["--output", "absent/report.html"], "cannot write"),
        (["--format", "csv", "--json"], "Add --output"),
    ],
)
def test_bad_usage_is_explained(cli, arguments, cause):
    make_run({"m": ["P"]})
    done = cli("report", *arguments)
    assert (done.status, done.out) == (2, "")
    assert cause in done.err


@pytest.mark.parametrize("kind", ["html", "markdown", "junit", "sarif", "csv", "jsonl"])
@pytest.mark.parametrize("letters", ["-", "?", "E"])
def test_a_run_without_one_verdict_is_reported(cli, tmp_path, kind, letters):
    done = cli("report", make_run({"m": [letters]}), "--format", kind, "--output", "out")
    assert done.status == 0
    assert "100.0%" not in (tmp_path / "out").read_text()


def test_the_command_repeats_a_run_without_its_settings_file(cli, adding_suite, tmp_path):
    settings = tmp_path / "codetrial.toml"
    settings.write_text(
        f"suite = 'humaneval'\ndata = '{adding_suite[2]}'\nmodel = ['noop', 'reference']\n"
        "tasks = ['T/1', 'T/2']\nn = 2\nk = [2]\ntimeout = 9\ncache = false\nsystem = '-x y'\n"
    )
    first = cli("run", "--timeout", "7", "--json").json
    report = cli("report", "--format", "markdown").out
    settings.unlink()
    command = shlex.split(re.search("```sh\n(.*)\n", report)[1])
    assert "9" not in command
    assert cli(*command[1:]).json["results"] == first["results"]
    assert "| `reference, system=-x y` | 100.0% (" in report
    cli("rescore", "last")
    parent = cli("show", "--json").json["runs"][1]["run"]
    assert f"codetrial rescore {parent}\n" in cli("report", "--format", "markdown").out
