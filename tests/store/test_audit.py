import contextlib
import shutil
import sqlite3
import subprocess
import sys
import threading

import pytest
from model_server import ModelServer
from msgspec.structs import replace
from support import wait_until

from codetrial.store import chain
from codetrial.store.audit import verify
from codetrial.store.store import Store


@pytest.fixture
def path(old_store):
    """With a row in every table."""
    with Store() as store:
        run = store.find_run("907b20")
        store.update_plan(replace(run, plan=replace(run.plan, budget_usd=5)))
        store.journal.append("review", "907b20/0", {"reviewer": "Ann"})
        store.journal.append("vote", "battle", {"winner": "left"}, once="key")
    return old_store


def edit(path, script):
    with contextlib.closing(sqlite3.connect(path)) as connection:
        connection.executescript(f"PRAGMA synchronous = OFF; {script}")


def problems(head=None):
    with Store() as store:
        return verify(store, head).problems


def every_edit(path):
    """For the first and last row of each table: a change to each column, a loss and a copy."""
    with contextlib.closing(sqlite3.connect(path)) as connection:
        for (table,) in connection.execute("SELECT name FROM sqlite_master WHERE type = 'table'"):
            columns = [row[1:3] for row in connection.execute(f"PRAGMA table_info({table})")]
            yield f"DELETE FROM {table}"
            yield f"DROP TABLE {table}"
            for end in ("min", "max"):
                where = f"WHERE rowid = (SELECT {end}(rowid) FROM {table})"
                yield f"DELETE FROM {table} {where}"
                for name, kind in columns[table == "head" :]:
                    value = f"CAST(coalesce({name}, '') || x'ff' AS {kind})"
                    value = value if kind in ("TEXT", "BLOB") else f"coalesce({name}, 0) + 1000"
                    yield f"UPDATE {table} SET {name} = {value} {where}"
            if table not in ("contents", "runs", "checks", "head"):
                names = ", ".join(name for name, _ in columns[1:])
                yield f"INSERT INTO {table} ({names}) SELECT {names} FROM {table} LIMIT 1"


def test_any_edit_of_any_table_fails_the_audit(path, cli, tmp_path):
    assert cli("audit").status == 0
    shutil.copy(path, tmp_path / "sound")
    edits = list(every_edit(path))
    assert len(edits) > 120
    for statement in edits:
        shutil.copy(tmp_path / "sound", path)
        edit(path, statement)
        found = cli("audit")
        assert (found.status, "FAILED" in found.out) == (1, True), statement


def test_it_says_which_reply_was_edited_and_the_edit_is_never_used(path, cli):
    reply = """CAST(body AS TEXT) LIKE '{"text":%add_3%'"""
    edit(path, f"UPDATE contents SET body = replace(body, 'x + 0', 'x + 3') WHERE {reply}")
    found = cli("audit", "--json")
    assert (found.status, found.json["ok"], found.json["head"]) == (1, False, None)
    assert "the reply of T/3 #0 in run 907b20 has been changed" in found.json["problems"]
    assert "codetrial audit" in cli("show", "907b20", "T/3").err
    edit(path, f"DELETE FROM contents WHERE {reply}")
    assert "the reply of T/3 #0 in run 907b20 has been deleted" in problems()


def test_a_failure_cannot_be_pointed_at_a_pass(path):
    edit(path, "UPDATE grades SET grade = (SELECT grade FROM grades ORDER BY id LIMIT 1)")
    assert problems()[0].startswith("grades (rows 1 to")


def test_a_deleted_vote_still_shows_after_more_is_written(path):
    edit(path, "DELETE FROM journal WHERE kind = 'vote'")
    with Store() as store:
        store.journal.append("vote", "battle", {"winner": "right"}, once="key")
    assert "is missing" in problems()[0]


def test_only_a_head_kept_elsewhere_shows_a_rewritten_history(path, cli):
    found = cli("audit")
    assert "rewrite its whole history" in found.out
    head = cli("audit", "--json").json["head"]
    assert f"Head: {head}" in found.out
    with Store() as store:
        store.journal.append("vote", "battle", {})
    assert cli("audit", "--head", head).status == 0
    edit(path, "DELETE FROM journal; DELETE FROM head; DELETE FROM grades WHERE id = 1")
    edit(path, "UPDATE grades SET id = id - 1")
    with contextlib.closing(sqlite3.connect(path)) as connection, connection:
        chain.seal(connection, dict.fromkeys(chain.SEALED, 0))
    assert cli("audit").status == 0
    assert cli("audit", "--head", head).status == 1


def test_the_history_is_printed_in_order(path, cli):
    kinds = [each["kind"] for each in cli("audit", "--json").json["history"]]
    assert kinds == ["run", "score", "rescore", "check", "upgrade", "resume", "review", "vote"]
    shown = cli("audit", "907").out
    assert "reviewer: Ann" in shown and "vote" not in shown


def test_tidying_the_file_is_no_edit(path):
    edit(path, "VACUUM; ANALYZE; REINDEX")
    assert not problems()


def test_no_store_has_no_history_and_no_head(cli):
    assert cli("audit").status == 0
    assert cli("audit", "--head", "0" * 32).status == 1
    assert "Give all 32 digits" in cli("audit", "--head", "0" * 12).err


@pytest.mark.parametrize(
    ("old", "new"), [(b"CREATE INDEX", b"CREATE I\xceDEX"), (b"number INTEGER", b"number INTEGEP")]
)
def test_a_damaged_schema_fails_the_audit(path, cli, old, new):
    path.write_bytes(path.read_bytes().replace(old, new))
    found = cli("audit")
    assert (found.status, "cannot be read to its end" in found.out) == (1, True)


def test_a_run_passes_while_it_runs_once_it_is_killed_and_once_it_is_resumed(cli, adding_suite):
    released = threading.Event()

    def script(call):
        if call.index >= 3:
            released.wait(120)
        return "def add_0(x):\n    return x\n"

    with ModelServer(script) as server:
        model = ("--model", "openai/m", "--base-url", server.url, "--concurrency", "1")
        command = [sys.executable, "-m", "codetrial", "run", *adding_suite, *model]
        with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
            try:
                wait_until(lambda: len(server.calls) > 3 or process.poll() is not None)
                assert not problems()
            finally:
                process.kill()
                released.set()
        assert not problems()
        assert cli("run", "--resume", "last", "--concurrency", "2").status == 0
    assert cli("audit").status == 0


@pytest.mark.parametrize("body", ["'{'", "'{}'", "json_set(CAST(body AS TEXT), '$.task', 99)"])
def test_a_damaged_attempt_sends_every_command_to_the_audit(path, cli, body):
    edit(path, f"UPDATE attempts SET body = CAST({body} AS BLOB)")
    for command in (["show"], ["report"], ["compare", "907b20"], ["rescore"]):
        found = cli(*command, "907b20")
        assert (found.status, "`codetrial audit`" in found.err) == (2, True), command
