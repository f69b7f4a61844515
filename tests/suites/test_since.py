import pytest

from codetrial.core.errors import InputError
from codetrial.core.options import parse_options
from codetrial.core.tasks import Suite, Task
from codetrial.engine import planning


@pytest.fixture
def since(monkeypatch):
    days = ("2024-12-31", "2025-01-01", "")
    tasks, others = (
        tuple(Task(id=f"{split} {day}", steps=(), date=day) for day in days) for split in "ab"
    )
    suite = Suite(name="dated", tasks=tasks, others=others)
    monkeypatch.setattr(planning, "load_suite", lambda *_: suite)
    return lambda day: planning.load_suites(parse_options({"suite": "dated", "since": day}))[0]


def test_old_and_undated_tasks_are_left_out_of_every_split(since):
    suite = since("2025-01-01")
    assert [task.id for task in (*suite.tasks, *suite.others)] == ["a 2025-01-01", "b 2025-01-01"]


def test_a_day_after_every_task_is_refused(since):
    with pytest.raises(InputError, match="its newest is from 2025-01-01"):
        since("2025-01-02")
