import sqlite3

import pytest
from made_runs import make_run
from msgspec.structs import replace

from codetrial.core.attempts import Grade
from codetrial.core.records import encode
from codetrial.engine import kept_results, own_code, summary
from codetrial.engine.decisions import sheets
from codetrial.engine.surveys import Survey
from codetrial.store.outcomes import Outcomes
from codetrial.store.store import Store


@pytest.fixture(autouse=True)
def counted(monkeypatch):
    """Every run is a large one here. Holds an item for each time that one is counted."""
    times, count = [], summary.counted_outcomes
    monkeypatch.setattr(kept_results, "FEWEST_ATTEMPTS", 1)
    monkeypatch.setattr(summary, "counted_outcomes", lambda *a: times.append(a) or count(*a))
    return times


@pytest.fixture
def run():
    name = make_run({"m": ["PP", "PL", "TF", "E?"], "n": ["PF", "FF", "PP", "P-"]})
    with Store() as store:
        summary.summarise(store.find_run(name), store, keep=True)
    return name


def test_kept_results_are_shown_as_counted_ones_are(run, cli, counted, monkeypatch):
    head = cli("audit", "--json").json["head"]
    kept = cli("show", run, "--json").out, cli("show", run).out
    assert len(counted) == 1
    monkeypatch.setattr(own_code, "digest_of", lambda *_: "another release")
    assert (cli("show", run, "--json").out, cli("show", run).out) == kept
    assert len(counted) == 3
    assert cli("audit", "--json").json["head"] == head


def test_kept_results_are_compared_as_counted_ones_are(run, cli, monkeypatch):
    times, count = [], sheets.groups
    monkeypatch.setattr(sheets, "groups", lambda *a: times.append(a) or count(*a))
    commands = (("compare", run, "--json"), ("show", "--trend", "--json"))
    kept = [cli(*command).json for command in commands]
    assert not times
    monkeypatch.setattr(own_code, "digest_of", lambda *_: "another release")
    assert [cli(*command).json for command in commands] == kept
    assert len(times) == 2


def test_kept_totals_are_listed_as_counted_ones_are(run, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.delattr(Outcomes, "count_statuses")
        (kept,) = cli("show", "--json").json["runs"]
    assert (kept["graded"], kept["passed"]) == (13, 7)
    monkeypatch.setattr(own_code, "digest_of", lambda *_: "another release")
    assert cli("show", "--json").json["runs"] == [kept]


def test_pages_use_kept_results_though_the_run_did_not_ask_for_pass_at_1(counted):
    name = make_run({"m": ["PP", "PL", "TF"]})
    with Store() as store:
        run = store.find_run(name)
        run = replace(run, plan=replace(run.plan, ks=(2,)))
        assert "pass@1" not in summary.summarise(run, store, keep=True).results[0].metrics
        survey = Survey(run, store)
    assert survey.summary.results[0].metrics["pass@1"].value == 0.5
    assert [count.misleading for count in survey.counts[0].values()] == [0, 1, 0]
    assert len(counted) == 1


def test_a_new_grade_is_counted(run, cli):
    assert cli("show", run, "--json").result["errors"] == 1
    with Store() as store:
        number = next(n for n, each in store.outcomes(store.find_run(run)) if each.is_error)
        store.add_grade([number], "tests", Grade(status="pass"), None)
    assert cli("show", run, "--json").result["errors"] == 0
    assert cli("compare", run, "--json").json["baseline"]["errors"] == 0


def test_edited_results_are_refused_and_fail_the_audit(run, cli):
    with Store() as store, sqlite3.connect(store.database.path) as connection:
        statement = "UPDATE contents SET body = ? WHERE hash IN (SELECT grade FROM verdicts)"
        connection.execute(statement, (encode([]),))
    connection.close()
    assert (cli("show", run).status, cli("audit").status) == (2, 1)


def test_a_command_that_makes_or_imports_a_run_keeps_them(cli, adding_suite, counted, monkeypatch):
    made = cli("run", *adding_suite, "--model", "reference", "--limit", 1, "--json").json
    assert cli("show", "last", "--json").json == made
    cli("export", "last", "--output", "bundle")
    monkeypatch.setenv("CODETRIAL_HOME", "colleague")
    cli("import", "bundle")
    assert cli("show", "last", "--json").json == made
    assert len(counted) == 2
