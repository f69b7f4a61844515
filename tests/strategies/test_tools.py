import pytest
from model_server import Answer, in_turn

from codetrial.core.chat import Message, Reply
from codetrial.core.limits import Limits
from codetrial.core.tasks import Brief
from codetrial.strategies.prompting import fenced
from codetrial.strategies.tools import ROUNDS, SHOWN_CHARACTERS, AskingWithSnippets, run_snippet

RIGHT = "```python\ndef double(n):\n    return 2 * n\n```"
TRY = "<run>\nprint(111 * 3)\n</run>"


def score(finished):
    assert finished.status == 0, finished.err
    return finished.result["metrics"]["pass@1"]["value"]


@pytest.mark.parametrize(
    "asking",
    [
        TRY,
        "Let me try. <run>print(111 * 3)</run>",
        "<run>\n```python\nprint(111 * 3)\n```\n</run>",
        f"```python\n{TRY}\n```",
        "<run>\n    print(111 * 3)\n",
    ],
)
def test_the_model_sees_its_output_and_every_exchange_is_costed(run, server, asking):
    server.script = in_turn(asking, RIGHT)
    finished = run("--tools", "python", "--price", "1000,2000")
    assert score(finished) == 1
    assert "<run>" in server.calls[0].prompt
    assert "```text\n333\n```" in server.calls[1].prompt
    assert finished.result["cost_usd"] == pytest.approx(2 * (10 * 1000 + 5 * 2000) / 1e6)


def test_without_tools_nothing_is_offered_or_run(run, server):
    server.script = in_turn(f"{RIGHT}\n{TRY}")
    assert score(run()) == 1
    [call] = server.calls
    assert "<run>" not in call.prompt


@pytest.mark.parametrize(
    "reply",
    [
        f"<think>\n{TRY}\n</think>\n{RIGHT}",
        f"I need no `<run>` here.\n{RIGHT}",
        RIGHT.replace("2 * n", "2 * n or len('Go. <run>') * 0"),
        RIGHT.replace("    return", '    """Parses\n    <run>1</run>\n    """\n    return'),
    ],
)
def test_a_mention_of_the_tag_is_no_request(run, server, reply):
    server.script = in_turn(reply)
    assert score(run("--tools", "python")) == 1
    assert len(server.calls) == 1


def test_rounds_are_limited_and_a_snippet_is_never_the_answer(run, server):
    server.script = in_turn(f"<run>\n{RIGHT}\n</run>")
    assert run("--tools", "python").result["failures"] == {"no_code": 1}
    assert len(server.calls) == ROUNDS + 1
    assert "Runs left: 0" in server.calls[-1].prompt


@pytest.mark.parametrize("last", ["It works.", Answer("```python\ndef d", finish="length")])
def test_an_answer_given_beside_a_snippet_is_kept(run, server, last):
    server.script = in_turn(f"{RIGHT}\n{TRY}", last)
    assert score(run("--tools", "python")) == 1


@pytest.mark.parametrize(
    ("kind", "wrong", "right", "usage"),
    [
        (
            {"main_program": True},
            "def f(): print(input())\nf()",
            "print(2 * int(input()))",
            "print(4)",
        ),
        (
            {"language": "javascript", "entry_points": ("f",), "stub": "function f(n) {\n"},
            "function f(n) { return n }",
            "function f(n) { return 2 * n }",
            "console.log(f(2));",
        ),
        ({"entry_points": ("f",)}, "def f(n): return n", "def f(n): return 2 * n", "print(f(2))"),
    ],
)
def test_the_last_version_of_any_kind_of_code_is_the_answer(kind, wrong, right, usage):
    brief = Brief(prompt="", **kind)
    codes = (fenced(code, brief.language) for code in (wrong, right, usage))
    replies = iter([*(f"{code}\n{TRY}" for code in codes), "It works."])
    prompts = {"tools": "", "tools-output": ""}
    ask = AskingWithSnippets(lambda *_: Reply(text=next(replies)), prompts, brief, lambda _: "")
    assert ask([Message(role="user", text="")]).text.strip() == fenced(right, brief.language)


def test_a_later_turn_of_a_strategy_has_tools_too(run, server):
    server.script = in_turn(RIGHT.replace("2 *", "3 *"), TRY, RIGHT)
    assert score(run("--strategy", "repair", "--tools", "python")) == 1
    assert "333" in server.calls[2].prompt


def test_the_folder_holds_the_starting_files_afresh_each_time(sandbox):
    files = {"solution.py": "ANSWER = 42\n"}
    code = "import os, solution\nprint(os.listdir(), solution.ANSWER)\nopen('left', 'w')"
    for _ in range(3):
        assert run_snippet(sandbox, files, Limits(), code) == "['solution.py'] 42"


@pytest.mark.parametrize(
    ("code", "ending"),
    [
        ("x = 1", "[it printed nothing]"),
        ("if __name__ == '__main__': print(object())", "<object object at 0x...>"),
        ("print('a', end='')\nraise SystemExit(3)", "a\n[exit status 3]"),
        ("print('a' * 50_000)\n{}['key']", "KeyError: 'key'\n[exit status 1]"),
        ("print(", "was never closed\n[exit status 1]"),
        ("input()", "EOF when reading a line\n[exit status 1]"),
        ("print('a' * 3_000_000)", "a\n[it reached the limit on output]"),
        ("print('a')\nsum(range(10**9))", "a\n[it reached the limit on CPU time]"),
    ],
)
def test_output_is_capped_and_says_how_the_snippet_ended(sandbox, code, ending):
    output = run_snippet(sandbox, {}, Limits(cpu_seconds=0.3), code)
    assert output.endswith(ending)
    assert len(output) < SHOWN_CHARACTERS + 100
    assert "runtime" not in output
