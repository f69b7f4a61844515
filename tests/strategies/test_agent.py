"""`--strategy agent`, against a scripted model."""

import json
import shutil

import pytest
import repository_support as project
from hypothesis import given
from hypothesis import strategies as st
from model_server import NO_QUOTA, Answer, Fault, in_turn
from support import read_rows, require

from codetrial.core.chat import ToolCall
from codetrial.core.environments import Environment
from codetrial.core.limits import Limits
from codetrial.core.tasks import Brief
from codetrial.languages import toolchains
from codetrial.languages.base import Missing
from codetrial.strategies.agents.actions import call_in, perform
from codetrial.strategies.shell import Command
from codetrial.strategies.workspace import Workspace

RIGHT = "def double(n):\n    return 2 * n\n"
JAVA = "class A { public static void main(String[] a) { System.out.println(42); } }"
WRITE = Answer(calls=(("write", {"path": "solution.py", "text": RIGHT}),))


def shell(command):
    return Answer(calls=(("shell", {"command": command}),))


def told(server):
    return list(server.calls[-1].results.values())


@pytest.fixture
def agent(run, server, tmp_path):
    """The one attempt's row, where the model gives these replies and is then done."""

    def go(*replies, flags=()):
        server.script = in_turn(*replies, "Done.")
        done = run("--strategy", "agent", "--out", "out", *flags)
        assert done.status == 0, done.err
        return read_rows(tmp_path / "out")[0]

    return go


@pytest.mark.parametrize(
    ("model", "flags"),
    [
        ("openai/any", ()),
        ("openai/any", ("--api", "responses", "--reasoning-effort", "low")),
        ("anthropic/any", ()),
        ("google/any", ()),
        ("ollama/any", ()),
    ],
)
def test_each_api_carries_calls_and_results(cli, server, write_task, monkeypatch, model, flags):
    for name in ("ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "key")
    write_task()
    both = Answer("Let me try.", reasoning="Hm.", calls=(*WRITE.calls, *shell("cat s*.py").calls))
    server.script = in_turn(both, "Done.")
    asking = ("--model", model, "--base-url", server.url, *flags)
    done = cli("run", "suite", "--strategy", "agent", *asking, "--json")
    assert done.result["metrics"]["pass@1"]["value"] == 1
    first, second = server.calls
    assert first.tools == second.tools == ["shell", "write", "edit"]
    assert second.results == {"call_0": "[solution.py is written]", "call_1": RIGHT.rstrip()}
    # The turn goes back whole, with its signed reasoning.
    sent = json.dumps(second.body)
    assert "cat s*.py" in sent
    assert ("c2ln" in sent) == (second.api != "chat")


def test_plain_text_works_and_show_prints_the_trajectory_and_diff(agent, server, cli):
    row = agent(
        f'<write path="solution.py">\n{RIGHT.replace("2", "3")}</write>',
        "I will test it.\n<shell>pytest -q | tail -1</shell>",
        '<edit path="solution.py">\n<old>\n3 * n\n</old>\n<new>\n2 * n\n</new>\n</edit>',
        flags=("--tool-calls", "text"),
    )
    assert (row["status"], server.calls[0].tools) == ("pass", [])
    shown = cli("show", "last", "double").out
    order = ["--- Step 2", "pytest -q", "--- Result\n3 failed", "--- Diff", "+    return 2 * n"]
    assert (places := [shown.index(part) for part in order]) == sorted(places)


def test_a_repository_is_fixed_with_no_later_history_or_hidden_test(cli, server, tmp_path):
    require(shutil.which("git"), "needs git")
    server.script = in_turn(
        shell("grep -rl test_add . ; git log --all --format=%s; mkdir -p new/empty"),
        shell(f"sed -i 's/a - b/a + b/' {project.CODE}; ls new"),
        shell("git status --short; python -c 'import calc; print(calc.add(2, 3))'"),
        "Done.",
    )
    model = ("--model", "openai/any", "--base-url", server.url)
    done = cli("run", project.write_task(tmp_path / "task"), "--strategy=agent", *model, "--json")
    assert told(server) == ["Start", "empty", f" M {project.CODE}\n5"]
    assert done.result["metrics"]["pass@1"]["value"] == 1
    assert "[shell]\ncommand: sed -i" in cli("show", "last", "task").out


def test_bad_calls_are_explained_and_change_nothing(agent, server):
    calls = [
        ("shell", "{broken"),
        ("browse", {}),
        ("write", {"path": "../outside", "text": ""}),
        ("write", {"path": "solution.py/inner", "text": ""}),
        ("write", {"path": "solution.py", "text": 7}),
        ("edit", {"path": "test_examples.py", "old": "double", "new": ""}),
    ]
    row = agent(Answer(calls=tuple(calls)))
    assert [text.startswith("[nothing was done") for text in told(server)] == [True] * len(calls)
    assert "{broken" not in json.dumps(server.calls[-1].body)
    assert (row["status"], row["detail"]) == ("no_code", "solution.py was not changed")


def test_an_edit_keeps_the_line_ends_of_a_windows_file(sandbox):
    workspace = Workspace(Brief(prompt="", files={"a.py": "a\r\nb\r\n"}), sandbox, Limits(), None)
    edit = json.dumps({"path": "a.py", "old": "b", "new": "c\nd"})
    perform(ToolCall(name="edit", arguments=edit), workspace, 1)
    assert workspace.files["a.py"][0] == b"a\r\nc\r\nd\r\n"


def test_a_command_that_leaves_too_much_is_undone(agent, server):
    row = agent(WRITE, shell("rm solution.py; truncate -s 17M big"), shell("ls"))
    assert "its changes are undone" in told(server)[1]
    assert (row["status"], told(server)[2]) == ("pass", "solution.py\ntest_examples.py")


def test_an_answer_in_words_is_graded(agent):
    assert agent(f"```python\n{RIGHT}```")["status"] == "pass"


@pytest.mark.parametrize(
    "flags", [("--max-steps", 2), ("--max-cost", 25, "--price", "1000000,1000000")]
)
def test_a_limit_ends_the_loop_and_the_work_so_far_is_graded(agent, server, cli, flags):
    assert agent(*[WRITE] * 5, flags=flags)["status"] == "pass"
    assert len(server.calls) == 2
    assert "--- Stopped\nthe agent reached its limit" in cli("show", "last", "double").out


def test_time_runs_out_in_a_command(agent, server):
    row = agent(shell("sleep 30"), WRITE, flags=("--max-seconds", 1))
    assert (row["status"], len(server.calls)) == ("timeout", 1)


def test_a_full_context_is_a_failure_and_no_error(agent):
    assert agent(shell("ls"), Fault(400, "prompt is too long"))["status"] == "truncated"


def test_a_resumed_run_pays_for_no_reply_twice(run, server, cli):
    server.script = in_turn(shell("echo $RANDOM$RANDOM"), WRITE, NO_QUOTA, "Done.")
    assert run("--strategy", "agent", "--no-cache").status == 3
    done = cli("run", "--resume", "last", "--json")
    assert [len(call.results) for call in server.calls] == [0, 1, 2, 2]
    assert done.result["metrics"]["pass@1"]["value"] == 1
    assert cli("audit").status == 0


@pytest.mark.parametrize(
    ("reply", "flags", "fix"),
    [
        (Fault(400, "any does not support tools"), (), "--tool-calls text"),
        ("Done.", ("--max-cost", 1), "--price"),
    ],
)
def test_what_cannot_work_names_the_fix(run, server, reply, flags, fix):
    server.script = in_turn(reply)
    done = run("--strategy", "agent", *flags)
    assert (done.status, fix in done.err) == (2, True)


@given(st.text())
def test_a_file_is_read_from_plain_text_as_it_was_written(text):
    call = call_in(f'Now:\n<write path="a b.py">\n{text}</write>\n<shell>ls</shell>')
    assert call.given == {"path": "a b.py", "text": text.partition("</write>")[0]}


@pytest.mark.parametrize(
    ("language", "file", "source", "command"),
    [
        ("javascript", "a.js", "console.log(6 * 7)", "node a.js"),
        ("c", "a.c", '#include <stdio.h>\nint main() { puts("42"); }', "cc a.c && ./a.out"),
        ("go", "a.go", "package main\nfunc main() { println(6 * 7) }", "go run a.go"),
        *(
            pytest.param(*case, marks=pytest.mark.thorough)
            for case in [
                ("typescript", "a.ts", "console.log(42 as number)", "tsc a.ts && node a.js"),
                (
                    "cpp",
                    "a.cpp",
                    '#include <cstdio>\nint main() { puts("42"); }',
                    "g++ a.cpp && ./a.out",
                ),
                ("rust", "a.rs", 'fn main() { println!("42"); }', "rustc a.rs && ./a"),
                ("java", "A.java", JAVA, "javac A.java && java A"),
            ]
        ),
    ],
)
def test_the_tasks_toolchain_is_at_hand(sandbox, language, file, source, command):
    try:
        toolchains.require(language)
    except Missing as error:
        require(False, str(error))
    brief = Brief(prompt="", language=language, files={file: source}, answer_file=file)
    within = sandbox.within(Environment(language=language))
    workspace = Workspace(brief, within, Limits(), lambda key, run: run())
    ran = workspace.run(Command(line=command, seconds=600))
    assert (ran.output, ran.stopped, ran.lost) == ("42\n", None, None)
