import json
import os
from pathlib import Path

from codetrial.store.schema import FORMAT
from codetrial.store.store import Store

SHOWN = json.loads((Path(__file__).parent / "cases/format-1.json").read_text())


def within(old, new):
    """Later releases may add fields. Intervals are not stored, and their method may improve."""
    if isinstance(old, dict):
        old = {name: value for name, value in old.items() if name not in ("low", "high")}
        return all(name in new and within(value, new[name]) for name, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


def test_format_1_opens_whole(old_store, cli):
    for name, printed in SHOWN.items():
        assert within(printed, cli("show", *name.split()[name == "list" :], "--json").json), name


def test_format_1_keeps_its_caches(old_store):
    with Store() as store:
        replies = store.database.query("SELECT key FROM replies")
        verdicts = store.database.query("SELECT key FROM verdicts")
        assert len(replies) == 8 and len(verdicts) >= 4
        assert all(store.replies.find(key, "other", own_only=False) for (key,) in replies)
        assert all(store.cached_grade(key) for (key,) in verdicts)


def test_format_1_joins_the_history(old_store):
    with Store() as store:
        kinds = [entry.kind for entry in store.journal.entries()]
    assert kinds == ["run", "score", "rescore", "check", "upgrade"]


def test_a_read_only_store_is_shown_and_left_in_its_format(old_store, cli, monkeypatch):
    # Root can write to any file, whatever its mode.
    monkeypatch.setattr(os, "access", lambda *_: False)
    before = old_store.read_bytes()
    assert within(SHOWN["list"], cli("show", "--json").json)
    assert old_store.read_bytes() == before


def test_format_2_opens_whole(store_in_format, cli):
    store_in_format(2)
    recorded = json.loads((Path(__file__).parent / "cases/format-2.json").read_text())
    for command, printed in recorded.items():
        assert within(printed, cli(*command.split(), "--json").json), command
    assert cli("audit").status == 0
    with Store() as store:
        kinds = [entry.kind for entry in store.journal.entries()]
    assert (kinds.count("review"), kinds.count("vote")) == (1, 3)
    assert cli("rescore", "last", "--json").result["metrics"]["pass@1"]["value"] == 1


def test_every_format_has_a_store_to_test_with():
    kept = sorted(path.stem for path in Path(__file__).parent.glob("cases/format-*.sql"))
    assert kept == [f"format-{number}" for number in range(1, FORMAT + 1)]
