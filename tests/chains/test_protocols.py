"""Chains through the command, against a scripted model."""

import re

import pytest
from chains.samples import BOTH, CHAIN, DOUBLE, SHIFT
from hypothesis import given
from hypothesis import strategies as st
from model_server import Fault, ModelServer
from msgspec.structs import replace
from support import read_rows, write_rows

from codetrial.core.chains import pass_depth, pass_turn
from codetrial.suites.folder.chains import ChainSettings, write_task

RIGHT = {"double": DOUBLE, "shift": SHIFT, "both": BOTH}
XML_SHIFT = "import xml.sax\ndef shift(x):\n    return xml.sax and x + OFFSET\n"
WRONG_DOUBLE = "def double(x):\n    return x * x\n"


@pytest.fixture
def run(cli, tmp_path):
    write_task(tmp_path / "suite" / "t", ChainSettings(), CHAIN)

    def run(*flags, **changed):
        def script(call):
            names = re.findall(r"Write the function `(\w+)`", call.prompt)
            code = "\n".join((RIGHT | changed)[name] for name in names)
            return f"```python\n{code}```" if code.strip() else "I cannot."

        with ModelServer(script) as server:
            model = ("--model", "openai/m", "--base-url", server.url)
            finished = cli("run", "suite", *model, "--out", "out.jsonl", *flags)
        assert finished.status == 0, finished.err
        return finished, [call.prompt for call in server.calls]

    return run


def values(result):
    return {name: estimate["value"] for name, estimate in result["metrics"].items()}


def test_both_protocols_are_told_the_same_and_no_hidden_test(run):
    finished, prompts = run("--turns", "multi-turn", "--turns", "single-turn", "--json")
    assert len(prompts) == 4
    assert all(prompt.count("The background.") == 1 and "707" not in prompt for prompt in prompts)
    single = next(prompt for prompt in prompts if prompt.count("Write the function") == 3)
    for prompt in prompts:
        assert (
            prompt[prompt.index("Write the") : prompt.index("This is solution")].strip() in single
        )
    for result in finished.json["results"]:
        expected = {"average_pass_depth": 2, "average_pass_turn": 3, "reuse": 1}
        assert values(result) == {"pass@1": 1, "last_pass@1": 1} | expected


def test_each_turn_builds_on_the_models_own_code(run):
    finished, prompts = run("--json", double=WRONG_DOUBLE)
    assert "x * x" in prompts[2]
    found = values(finished.result)
    assert (found["last_pass@1"], found["average_pass_depth"], found["reuse"]) == (0, 0, 1)
    assert [turn["passed"]["value"] for turn in finished.result["chains"]["turns"]] == [0, 1, 0]


def test_references_tell_a_turns_own_error_from_an_inherited_one(run):
    flags = ("--earlier", "own", "--earlier", "reference", "--json")
    own, aided = run(*flags, double=WRONG_DOUBLE)[0].json["results"]
    assert [turn["passed"]["value"] for turn in aided["chains"]["turns"]] == [0, 1, 1]
    assert (own["settings"], aided["settings"]) == ({}, {"earlier": "reference"})
    assert values(aided)["reuse"] == 1
    gap = {name: estimate["value"] for name, estimate in aided["chains"]["gap"].items()}
    assert gap == {"pass@1": 0, "last_pass@1": 1}


@pytest.mark.parametrize("turns", ["multi-turn", "single-turn"])
def test_the_two_criteria_part_where_only_the_last_function_is_right(run, turns):
    alone = "def both(x):\n    return 2 * x + 3\n"
    found = values(run("--turns", turns, "--json", double=WRONG_DOUBLE, both=alone)[0].result)
    assert (found["pass@1"], found["last_pass@1"], found["reuse"]) == (0, 1, 0)


def test_a_turn_with_no_code_fails_and_shifts_nothing(run, tmp_path):
    finished, prompts = run("--json", shift="")
    row = read_rows(tmp_path / "out.jsonl")[0]
    assert (len(prompts), row["status"], row["scores"]["pass_turn"]) == (3, "no_code", 1)
    assert row["detail"] == "function 2 of 3: the reply holds no code"
    assert (finished.result["attempts"], finished.result["errors"]) == (1, 0)


@pytest.mark.parametrize(
    "changed",
    [
        {"both": "from solution import double, shift\n" + BOTH + "print(both(input()))\n"},
        {"both": "def double(x): ...\ndef shift(x):\n    pass\n" + BOTH},
        {"both": DOUBLE + SHIFT + BOTH},
        {"both": BOTH + "```\nTry it:\n```python\ndef double(x):\n    return 0\nprint(both(1))\n"},
        {"double": "import xml.dom\n" + DOUBLE, "shift": XML_SHIFT},
        {"double": "# Complete module\nimport math\n" + DOUBLE},
    ],
)
def test_the_ways_that_models_reply_keep_the_earlier_code(run, changed):
    found = values(run("--json", **changed)[0].result)
    assert (found["pass@1"], found["reuse"]) == (1, 1)


def test_repair_runs_only_the_turns_own_example(run):
    prompts = run("--strategy", "repair", shift="def shift(x):\n    return x\n")[1]
    assert any("shift(1) returned 1, expected 4" in prompt for prompt in prompts)
    assert not any("707" in prompt for prompt in prompts)


def test_spending_is_given_for_each_turn(run):
    result = run("--price", "1,2", "--json")[0].result
    turns = result["chains"]["turns"]
    assert sum(turn["input_tokens"] for turn in turns) == result["input_tokens"]
    assert sum(turn["cost_usd"] for turn in turns) == pytest.approx(result["cost_per_solved_usd"])
    shapes = [result["chains"][f"by_{key}"][0]["value"] for key in ("turns", "depth", "complexity")]
    assert shapes == [3, 2, 1.5]


def test_an_interval_stays_within_what_the_chains_allow(run, tmp_path):
    write_task(tmp_path / "suite" / "u", ChainSettings(), replace(CHAIN, links=CHAIN.links[:1]))
    metrics = run("--json")[0].result["metrics"]
    assert metrics["average_pass_depth"] == {"value": 1.5, "low": 0, "high": 2}
    assert metrics["average_pass_turn"] == {"value": 2, "low": 0, "high": 3}


def test_show_draws_the_tree(run, cli):
    run(double=WRONG_DOUBLE, both="def both(x):\n    return shift(2 * x)\n")
    assert (
        "both (turn 3) pass\n"
        "|-- double (turn 1) [not reused] fail: double(1) returned 1, expected 2\n"
        "`-- shift (turn 2) pass\n"
    ) in cli("show", "last", "t").out


def test_an_error_in_mid_chain_is_no_verdict_and_resuming_asks_only_for_the_rest(run, cli):
    broken = {"shift"}

    def script(call):
        (name,) = re.findall(r"Write the function `(\w+)`", call.prompt)
        return Fault(400) if name in broken else f"```python\n{RIGHT[name]}```"

    with ModelServer(script) as server:
        first = cli("run", "suite", "--model", "openai/m", "--base-url", server.url, "--json")
        broken.clear()
        resumed = cli("run", "--resume", "last", "--json")
    assert (first.status, first.result["errors"], first.result["metrics"]) == (3, 1, {})
    assert (resumed.status, values(resumed.result)["pass@1"], len(server.calls)) == (0, 1, 4)


def test_a_sample_need_not_repeat_the_given_code(run, cli, tmp_path):
    code = DOUBLE + SHIFT + BOTH
    rows = [{"task_id": "t", kind: code} for kind in ("solution", "completion")]
    rows.append({"task_id": "t", "reply": f"The complete file:\n```python\n{code}```"})
    finished = cli("score", write_rows(tmp_path / "s.jsonl", rows), "--suite", "suite", "--json")
    assert values(finished.result)["pass@1"] == 1


@pytest.mark.parametrize(
    ("passed", "turn", "depth"), [("+--", 1, 0), ("+-+", 1, 0), ("++-", 2, 1), ("+++", 3, 2)]
)
def test_pass_turn_and_depth_of_two_leaves_and_an_entry_point(passed, turn, depth):
    verdicts = [mark == "+" for mark in passed]
    assert (pass_turn(verdicts), pass_depth([1, 1, 2], verdicts)) == (turn, depth)


@given(st.lists(st.tuples(st.integers(1, 4), st.booleans()), min_size=1))
def test_pass_depth_is_the_highest_level_with_no_failure_at_or_below_it(functions):
    heights, passed = zip(*functions, strict=True)
    clean = [top for top in heights if all(good for level, good in functions if level <= top)]
    assert pass_depth(heights, passed) == max(clean, default=0)
