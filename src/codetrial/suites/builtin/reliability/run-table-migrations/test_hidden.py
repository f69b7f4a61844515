import threading

import pytest
from solution import run_migrations


def job(reads, writes, run):
    return {"reads": list(reads), "writes": list(writes), "run": run}


def test_no_jobs():
    assert run_migrations([], 2) == []


@pytest.mark.parametrize(
    ("first", "second"), [(("", "a"), ("a", "")), (("a", ""), ("", "a")), (("", "ab"), ("b", "bc"))]
)
def test_conflicting_jobs_do_not_overlap(first, second):
    started = threading.Event()
    # The wait only gives a faulty answer its chance: a sound one passes however long it takes.
    jobs = [
        job(*first, lambda: started.wait(0.2)),
        job("a" if first[0] else "", "", lambda: 1),
        job(*second, lambda: started.set()),
    ]
    assert run_migrations(jobs, 3) == [("ok", False), ("ok", 1), ("ok", None)]


@pytest.mark.parametrize("workers", [1, 4])
def test_skips_spread_through_writes_only(workers):
    ran = []

    def fail():
        raise KeyError("boom")

    def note(name):
        return lambda: ran.append(name) or name

    jobs = [
        job("a", "", note("before")),
        job("r", "a", fail),
        job("as", "b", note("x")),
        job("", "b", note("y")),
        job("", "r", note("r")),
        job("", "s", note("s")),
        job("b", "", note("z")),
    ]
    outcomes = run_migrations(jobs, workers)
    assert outcomes[0] == ("ok", "before")
    assert outcomes[1][0] == "failed"
    assert isinstance(outcomes[1][1], KeyError)
    assert outcomes[2:] == [
        ("skipped", None),
        ("skipped", None),
        ("ok", "r"),
        ("ok", "s"),
        ("skipped", None),
    ]
    assert sorted(ran) == ["before", "r", "s"]
