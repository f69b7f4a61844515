"""`run`, against a scripted model."""

import os
import re
import resource
import signal
import subprocess
import sys
import threading

import pytest
from model_server import BAD_KEY, NO_QUOTA, OUTAGE, Answer, ModelServer
from support import read_rows, wait_until

from codetrial.core.folders import store_folder
from codetrial.store.store import Store

COMMAND = (sys.executable, "-m", "codetrial")


def number(call):
    return int(re.search(r"add_(\d)", call.prompt)[1])


def right(call):
    return f"Here:\n```python\ndef add_{number(call)}(x):\n    return x + {number(call)}\n```"


@pytest.fixture
def flags(adding_suite):
    return lambda server, model="openai/m": (
        "run",
        *adding_suite,
        "--model",
        model,
        "--base-url",
        server.url,
        "--json",
    )


def test_each_kind_of_reply_gets_its_status_and_an_outage_counts_against_nobody(cli, flags):
    replies = {
        1: "```python\ndef add_1(x): return x\n```",
        2: "I would rather not.",
        3: Answer("```python\ndef add_3(x):", finish="length"),
        4: OUTAGE,
    }
    with ModelServer(lambda call: replies.get(number(call)) or right(call)) as server:
        first = cli(*flags(server), "--retries", 1, "--price", "1000,2000", "--out", "out.jsonl")
        rows = read_rows("out.jsonl")
        assert [row["status"] for row in rows] == [
            "pass",
            "fail",
            "no_code",
            "truncated",
            "error",
            "pass",
        ]
        assert [row["passed"] for row in rows] == [True, False, False, False, None, True]
        assert (first.status, first.result["errors"], first.result["attempts"]) == (3, 1, 6)
        assert first.result["metrics"]["pass@1"]["value"] == pytest.approx(2 / 5)
        assert first.result["cost_usd"] == pytest.approx(5 * 0.02)
        del replies[4]
        asked = len(server.calls)
        resumed = cli("run", "--resume", first.json["run"][:4], "--json")
    assert (resumed.status, resumed.result["errors"], len(server.calls)) == (0, 0, asked + 1)
    assert resumed.result["metrics"]["pass@1"]["value"] == pytest.approx(3 / 6)
    assert read_rows("out.jsonl")[4]["status"] == "pass"


def test_only_the_very_same_request_comes_from_the_cache(cli, flags):
    with ModelServer(right) as server, ModelServer(right) as other:

        def calls(*arguments):
            before = len(server.calls) + len(other.calls)
            assert cli(*arguments, "--limit", 1).result["cost_usd"] is None
            return len(server.calls) + len(other.calls) - before

        assert calls(*flags(server)) == 1
        assert calls(*flags(server)) == 0
        assert calls(*flags(server), "-n", 3) == 2
        assert calls(*flags(server, "openai/other")) == 1
        assert calls(*flags(other)) == 1
        for setting in (
            "--temperature=0",
            "--seed=1",
            "--max-tokens=99",
            "--system=Hi",
            "--no-cache",
        ):
            assert calls(*flags(server), setting) == 1, setting


@pytest.mark.parametrize(
    ("fault", "status", "cause"), [(BAD_KEY, 2, "API key"), (NO_QUOTA, 3, "quota")]
)
def test_a_bad_key_or_spent_quota_stops_the_run_at_once(cli, flags, fault, status, cause):
    with ModelServer(lambda _: fault) as server:
        finished = cli(*flags(server), "--concurrency", 1)
    assert (finished.status, len(server.calls)) == (status, 1)
    assert cause in finished.err


def test_the_budget_is_never_passed_and_can_be_raised(cli, flags):
    with ModelServer(lambda call: Answer(right(call), input_tokens=0, output_tokens=100)) as server:
        stopped = cli(*flags(server), "--price", "0,1000", "--max-tokens", 100, "--budget", 0.25)
        assert (stopped.status, len(server.calls), stopped.result["unfinished"]) == (3, 2, 4)
        assert "budget" in stopped.json["stopped"]
        assert (cli("run", "--resume", "last").status, len(server.calls)) == (3, 2)
        finished = cli("run", "--resume", "last", "--budget", 1, "--json")
    assert (finished.status, len(server.calls)) == (0, 6)
    assert finished.json["paid_usd"] == pytest.approx(0.6)


def test_replies_with_no_token_counts_stay_charged_after_a_kill(cli, flags):
    release = threading.Event()

    def script(_):
        if len(server.calls) == 3:
            release.wait(60)
        return Answer("no code", input_tokens=0, output_tokens=0)

    with ModelServer(script) as server:
        budget = ["--price=0,1000", "--max-tokens=100", "--budget=0.35", "--concurrency=1"]
        command = [*COMMAND, *map(str, flags(server)), *budget]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            wait_until(lambda: len(server.calls) == 3)
            process.kill()
        release.set()
        resumed = cli("run", "--resume", "last", "--json")
    assert (resumed.status, len(server.calls)) == (3, 4)
    assert resumed.json["paid_usd"] == pytest.approx(0.3)


def test_a_budget_given_on_resuming_holds_for_later_resumes(cli, flags):
    faults = [NO_QUOTA]
    reply = Answer("no code", input_tokens=0, output_tokens=100)
    with ModelServer(lambda _: faults.pop() if faults else reply) as server:
        cli(*flags(server), "--price", "0,1000", "--max-tokens", 100, "--concurrency", 1)
        cli("run", "--resume", "last", "--budget", 0.25)
        assert cli("run", "--resume", "last", "--json").json["paid_usd"] == pytest.approx(0.2)
    rescored = cli("rescore", "last", "--json")
    assert "4 attempts" in rescored.err
    assert "have no answer" in rescored.result["notes"][-1]
    # Else a gate would pass on the two answers that there are.
    for each in rescored, cli("rescore", "last", "--json"):
        assert (each.status, each.result["unfinished"]) == (3, 4)


def test_a_price_that_is_given_applies_to_cached_replies_too(cli, flags):
    with ModelServer(right) as server:
        cli(*flags(server))
        again = cli(*flags(server), "--price", "1000,2000")
    assert (len(server.calls), again.result["cost_usd"]) == (6, pytest.approx(0.12))


def test_the_key_reaches_neither_the_store_nor_the_sandbox(cli, flags, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    spy = "```python\nimport os\ndef add_0(x): return str(os.environ)\n```"
    with ModelServer(lambda _: spy) as server:
        finished = cli(*flags(server), "--limit", 1)
    assert server.calls[0].key == "sk-very-secret"
    assert "environ(" in cli("show", "last", "T/0").out
    assert "very-secret" not in finished.out + finished.err
    assert all(b"very-secret" not in path.read_bytes() for path in store_folder().iterdir())


def test_a_base_model_continues_the_prompt(cli, flags):
    with ModelServer(lambda call: f"    return x + {number(call)}\n\ndef junk(:") as server:
        finished = cli(*flags(server), "--api", "completions")
    assert server.calls[0].prompt.startswith("def add_")
    assert finished.result["metrics"]["pass@1"]["value"] == 1


def graded():
    with Store(create=False) as store:
        return sum(store.outcomes.count_statuses(run.id).total() for run in store.runs())


@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 130), (signal.SIGKILL, -9)])
def test_a_stopped_run_resumes_and_pays_for_no_reply_twice(cli, flags, stop, status):
    release = threading.Event()

    def script(call):
        if number(call) >= 3:
            release.wait(120)
        return right(call)

    with ModelServer(script) as server:
        process = subprocess.Popen([*COMMAND, *flags(server)], stderr=subprocess.PIPE, text=True)
        # Grades appear while three requests are still open: asking and grading overlap.
        wait_until(lambda: len(server.calls) == 6 and graded() == 3)
        assert "another command is working" in cli("run", "--resume", "last").err
        process.send_signal(stop)
        said = process.communicate()[1]
        assert (process.returncode, "Traceback" in said) == (status, False)
        release.set()
        finished = cli("run", "--resume", "last", "--json")
    assert sorted(map(number, server.calls[6:])) == [3, 4, 5]
    assert (finished.result["attempts"], finished.result["metrics"]["pass@1"]["value"]) == (6, 1)


def test_a_run_that_fills_the_disk_says_so_and_resumes(cli, flags):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    with ModelServer(lambda call: f"{os.urandom(30_000).hex()}\n\n{right(call)}") as server:
        command = [*COMMAND, *flags(server), "-n", "3", "--concurrency", "1"]
        full = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit_files)
        assert (full.returncode, "Traceback" in full.stderr) == (3, False)
        assert "disk has room" in full.stderr
        assert 1 < len(server.calls) < 18
        finished = cli("run", "--resume", "last", "--json")
    # Only a reply that could not be stored is asked for again.
    assert (finished.status, finished.result["attempts"]) == (0, 18)
    assert len(server.calls) <= 19


def test_two_commands_use_one_store_at_once(cli, adding_suite):
    commands = [
        [*COMMAND, "run", *adding_suite, "--model", model, "-n", "5"]
        for model in ("reference", "noop")
    ]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    assert [process.wait() for process in processes] == [0, 0]
    assert sorted((run["graded"], run["passed"]) for run in cli("show", "--json").json["runs"]) == [
        (30, 0),
        (30, 30),
    ]


def test_rescoring_asks_no_model_and_leaves_the_old_run(cli, flags, adding_suite):
    with ModelServer(right) as server:
        old = cli(*flags(server)).json["run"]
    data = adding_suite[-1]
    data.write_text(data.read_text().replace("== 10", "== -1"))
    assert cli("rescore", old, "--json").result["metrics"]["pass@1"]["value"] == 1
    assert cli("rescore", old, "--data", data, "--json").result["failures"] == {"fail": 1}
    assert cli("show", old, "--json").result["failures"] == {}
