import subprocess
import sys

import pytest
from model_server import ModelServer

import codetrial


def test_help_imports_nothing_heavy():
    script = "import sys, codetrial.cli.main as m; m.dispatch(['--help']); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    ).stdout.split()
    assert "codetrial.cli.parser" in loaded
    assert {"msgspec", "rich", "sqlite3", "numpy"}.isdisjoint(loaded)


def test_version(cli):
    assert cli("--version").out == f"codetrial {codetrial.__version__}\n"


def test_bash_completes_commands(cli):
    ask = 'COMP_WORDS=(codetrial resc); COMP_CWORD=1; _shtab_codetrial; echo "${COMPREPLY[@]}"'
    script = f"{cli('completion', 'bash').out}\n{ask}"
    assert (
        subprocess.run(["bash", "-c", script], capture_output=True, text=True).stdout.strip()
        == "rescore"
    )


def test_flags_win_over_the_settings_file(cli, tmp_path, adding_suite, monkeypatch):
    (tmp_path / "codetrial.toml").write_text(
        'suite = "humaneval"\ndata = "adding.jsonl"\nmodel = ["noop"]\nlimit = 2'
    )
    (tmp_path / "below").mkdir()
    monkeypatch.chdir(tmp_path / "below")
    assert cli("run", "--json").result["failures"] == {"fail": 2}
    result = cli("run", "--model", "reference", "--limit", 3, "--json").result
    assert (result["attempts"], result["failures"]) == (3, {})


@pytest.mark.parametrize(
    ("text", "cause"), [("worker = 2", "`workers`"), ("limit = 'all'", "`limit`"), ("=", ":1")]
)
def test_a_bad_settings_file_is_named(cli, tmp_path, text, cause):
    (tmp_path / "codetrial.toml").write_text(text)
    finished = cli("run", "--model", "noop")
    assert (finished.status, "codetrial.toml" in finished.err, cause in finished.err) == (
        2,
        True,
        True,
    )


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run", "--model"),
        ("run humanevil --model noop", "Did you mean humaneval?"),
        ("run ~no-such-user/tasks --model noop", "no suite or folder"),
        ("run humaneval --data ~no-such-user/d --model noop", "~no-such-user/d"),
        ("run --model gpt --limit 1", "openai/NAME"),
        ("run --model openai/m --limit 1", "OPENAI_API_KEY"),
        ("run --model noop --tasks nope", "'nope' is not in"),
        ("run --model noop -n 0", "`n` cannot be 0"),
        ("run --model noop --timeout nan", "`timeout`"),
        ("run --model noop --strategy guess", "direct"),
        ("run --model noop --grade vibes", "tests"),
        ("run --model noop --sandbox jail", "namespace"),
        ("run --model noop --language rust", "only python"),
        ("run --model noop --out no/such/folder", "cannot write"),
        ("run --resume last", "no run"),
        ("run --resume last --model noop", "keeps its settings"),
        ("score missing.jsonl", "--suite"),
        ("score missing.jsonl --suite reliability", "missing.jsonl"),
        ("score \udcff.jsonl --suite reliability", "not UTF-8"),
        ("show %", "no run"),
    ],
)
def test_bad_usage_exits_2_with_the_fix(cli, arguments, cause):
    finished = cli(*arguments.split(), "--json")
    assert (finished.status, finished.out) == (2, "")
    assert cause in finished.err


def test_a_run_prints_its_score_time_and_why_each_failure_failed(cli, adding_suite):
    finished = cli("run", *adding_suite, "--model", "noop", "--tasks", "T/1,2")
    for text in (
        "fail T/2: add_2(10) returned None, expected 12",
        "0.0% (0.0 to 65.8)",
        " took ",
        "A subset",
    ):
        assert text in finished.out
    assert cli("show", "last").out == finished.out
    assert "0/2" in cli("show").out
    assert "Add 2." in cli("show", "last", "T/2").out


def test_no_isolation_comes_with_a_warning(cli, adding_suite):
    finished = cli("run", *adding_suite, "--model", "reference", "--sandbox", "none", "--json")
    assert (finished.json["sandbox"], "isolates nothing" in finished.err) == ("none", True)


def test_doctor_tries_each_level_and_shows_no_key(cli, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    assert cli("doctor", "--json").json["sandbox"] in ("namespace", "landlock")
    said = cli("doctor").out
    assert (
        "OPENAI_API_KEY is set" in said,
        "set ANTHROPIC_API_KEY" in said,
        "very-secret" in said,
    ) == (True, True, False)


def test_a_source_to_build_from_may_start_at_the_home_folder(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "empty.jsonl").touch()
    done = cli("suite", "build", "~/empty.jsonl", "--from", "programs", "--output", "suite")
    assert "the file is empty" in done.err


def test_a_build_asks_its_model_whichever_strategy_runs_are_set_to(cli, tmp_path):
    (tmp_path / "codetrial.toml").write_text('strategy = "command"\ncommand = "true"\n')
    (tmp_path / "one.py").write_text(
        '"""\n>>> [a(n) for n in (1, 2)]\n[3, 7]\n"""\ndef a(x):\n    return x * x + x + 1\n'
    )
    flags = ("--from", "functions", "--output", "suite", "--model", "openai/any", "--json")
    with ModelServer(lambda _: "Adds one to the sum of a number and its square.") as server:
        built = cli("suite", "build", "one.py", *flags, "--base-url", server.url)
    assert (built.status, len(server.calls)) == (0, 1), built.err
