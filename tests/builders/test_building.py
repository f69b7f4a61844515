"""What `suite build` does with any builder's drafts."""

import datetime
import functools
import tomllib

import pytest

from codetrial.builders import building, functions
from codetrial.builders.base import BuildOptions, Draft, Dropped
from codetrial.core.checks.calls import Call
from codetrial.core.errors import InputError, StopRun
from codetrial.graders.base import Workshop
from codetrial.suites.chains import Chain, Link
from codetrial.suites.folder.chains import ChainSettings, write_task

RIGHT = "def f(x):\n    return x + 1\n"


def draft(name, reference=RIGHT, given="", **settings):
    calls = (Call(arguments="1", returns="2"),)
    link = Link(name="f", statement="Add one.", reference=reference, calls=calls)
    chain, settings = Chain(links=(link,), given=given), ChainSettings(**settings)
    return Draft(name, functools.partial(write_task, settings=settings, chain=chain))


@pytest.fixture
def build(sandbox, tmp_path, monkeypatch):
    def run(drafts, **options):
        monkeypatch.setattr(functions, "build", lambda site: drafts)
        output = str(tmp_path / "suite")
        chosen = BuildOptions(source=".", kind="functions", output=output, **options)
        return building.build(chosen, Workshop(sandbox=sandbox, workers=1), lambda *_: None, None)

    return run


def test_only_drafts_that_verify_reach_the_suite(build, tmp_path):
    built = build(
        [
            draft("right"),
            draft("wrong", "def f(x):\n    return x\n"),
            draft("done", given=RIGHT),
            draft("RIGHT"),
            draft("../out"),
            Draft("empty", lambda folder: None),
            Dropped(name="other", reason="because"),
        ]
    )
    reasons = {each.name: each.reason for each in built.dropped}
    assert reasons.pop("wrong").startswith("the reference fails: ")
    assert "empty" in reasons.pop("empty")
    assert reasons == {
        "done": "an answer that changes nothing passes",
        "RIGHT": "another task has that name",
        "../out": "its name cannot be a folder's",
        "other": "because",
    }
    names = {path.name for path in (tmp_path / "suite").iterdir()}
    assert names - {".lock"} == {"right", "suite.toml"}


def test_the_version_moves_only_when_tasks_are_added(build):
    assert build([draft("a"), draft("b")], limit=1).version == "1"
    again = build([draft("a")])
    assert (again.version, again.kept, again.dropped) == ("1", (), ())
    more = build([draft("a"), draft("b")])
    assert (more.version, more.tasks, [task.id for task in more.kept]) == ("2", 2, ["b"])


def test_since_leaves_out_old_and_undated_tasks(build):
    days = {"old": datetime.date(2020, 1, 1), "new": datetime.date(2025, 1, 1), "undated": None}
    built = build([draft(name, date=day) for name, day in days.items()], since="2025-01-01")
    assert [task.id for task in built.kept] == ["new"]


def test_drafts_made_before_the_budget_ran_out_are_kept(build, tmp_path):
    def drafts():
        yield draft("paid-for")
        raise StopRun("the budget is spent")

    built = build(drafts())
    assert (built.stopped, built.tasks) == ("the budget is spent", 1)
    assert tomllib.loads((tmp_path / "suite/suite.toml").read_text())["version"] == 1


def test_a_folder_of_other_files_is_left_alone(build, tmp_path):
    (tmp_path / "suite").mkdir()
    (tmp_path / "suite/notes.txt").write_text("mine")
    with pytest.raises(InputError, match="holds other files"):
        build([draft("a")])


def test_a_reference_needs_a_margin_against_the_time_limit(build):
    slow = "import time\ndef f(x):\n    while time.process_time() < 0.6: pass\n    return x + 1\n"
    (dropped,) = build([draft("slow", slow, timeout=1)]).dropped
    assert dropped.reason.startswith("the reference needs over half of its time limit")
