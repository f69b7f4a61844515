import itertools

import pytest

FLAGS = (
    "suite --model openai/weak --model openai/strong --strategy direct --strategy repair "
    "--temperature 0 --temperature 1 --reasoning-effort low --reasoning-effort high "
    "--tools none --tools python --price 1000,2000"
)
CONFIG = """
suite = "suite"
model = ["openai/weak", "openai/strong"]
strategy = ["direct", "repair"]
temperature = [0, 1]
reasoning-effort = ["low", "high"]
tools = ["none", "python"]
price = [1000, 2000]
"""
USD_A_CALL = (10 * 1000 + 5 * 2000) / 1e6


def script(call):
    """The weak model fails the hard task unless it is told, or thinks hard at temperature 0."""
    careful = (call.body.get("reasoning_effort"), call.body.get("temperature")) == ("high", 0)
    right = call.model == "strong" or careful or "easy" in call.prompt or len(call.messages) > 1
    return f"```python\ndef double(n):\n    return {2 if right else 3} * n\n```"


@pytest.fixture(autouse=True)
def _two_tasks(write_task, server):
    for name in ("easy", "hard"):
        prompt = f"Write `double(n)`. It is {name}: double(1) == 2"
        write_task({"prompt.md": prompt, "test_examples.py": None}, name)
    server.script = script


def test_flags_and_the_file_give_every_combination_and_its_figures(cli, server, tmp_path):
    results = cli("run", *FLAGS.split(), "--base-url", server.url, "--json").json["results"]
    axes = (("weak", "strong"), ("direct", "repair"), (0, 1), ("low", "high"), (None, "python"))
    for result, chosen in zip(results, itertools.product(*axes), strict=True):
        model, strategy, temperature, effort, _ = chosen
        settings = [result["settings"].get(s) for s in ("temperature", "reasoning_effort", "tools")]
        assert (result["model"].removeprefix("openai/"), result["strategy"], *settings) == chosen
        at_once = model == "strong" or (effort, temperature) == ("high", 0)
        solved = 2 if at_once or strategy == "repair" else 1
        calls = 2 if at_once or strategy == "direct" else 3
        assert result["cost_per_solved_usd"] == pytest.approx(calls * USD_A_CALL / solved)
        if result is not results[0]:
            difference = result["difference"]
            assert difference["low"] <= difference["value"] == (solved - 1) / 2
            assert difference["value"] <= difference["high"]
    asked = len(server.calls)
    (tmp_path / "codetrial.toml").write_text(f'base-url = "{server.url}"{CONFIG}')
    assert cli("run", "--json").json["results"] == results
    assert len(server.calls) == asked


def test_one_table_shows_the_difference_and_the_cost_per_solved_task(cli, server, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    flags = "suite --model openai/weak --strategy direct --strategy repair --price 1000,2000"
    out = cli("run", *flags.split(), "--base-url", server.url).out
    baseline, repair = out.partition("cost per solved")[2].strip().split("\n")[:2]
    assert "baseline" in baseline
    assert "$0.04" in baseline
    assert "+50.0" in repair
    assert "$0.03" in repair
