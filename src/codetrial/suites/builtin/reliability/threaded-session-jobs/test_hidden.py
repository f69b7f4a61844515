import itertools
import threading

import pytest
from solution import JobsFailed, run_jobs

WAIT = 20


def ignore(*args):
    return None


def raising(error):
    def call(*args):
        raise error

    return call


def failure(*args):
    with pytest.raises(JobsFailed) as caught:
        run_jobs(*args)
    return caught.value


def test_no_jobs():
    calls = []
    assert run_jobs([], 1, lambda: calls.append(1), ignore) == []
    assert calls == []


@pytest.mark.parametrize(("workers", "count"), [(3, 6), (9, 3)])
def test_three_threads_with_their_own_sessions(workers, count):
    barrier, numbers, closed = threading.Barrier(3, timeout=WAIT), itertools.count(), []

    def job(index):
        def call(session):
            barrier.wait()
            return index, session

        return call

    results = run_jobs(
        [job(i) for i in range(count)], workers, lambda: next(numbers), closed.append
    )
    assert [index for index, _ in results] == list(range(count))
    assert {session for _, session in results} == {0, 1, 2}
    assert sorted(closed) == [0, 1, 2]


@pytest.mark.parametrize("fails", [False, True])
def test_a_session_stays_on_its_thread(fails):
    # Thread-local, because a new thread can be given the id of one that has ended.
    local, barrier, numbers = (
        threading.local(),
        threading.Barrier(3, timeout=WAIT),
        itertools.count(),
    )
    used, closed = [], []

    def connect():
        local.session = next(numbers)
        return local.session

    def job(session):
        used.append((session, getattr(local, "session", None)))
        barrier.wait()
        if fails:
            raise KeyError

    def disconnect(session):
        closed.append((session, getattr(local, "session", None)))

    (failure if fails else run_jobs)([job] * 3, 3, connect, disconnect)
    assert sorted(used) == sorted(closed) == [(0, 0), (1, 1), (2, 2)]


@pytest.mark.parametrize("kind", [KeyError, SystemExit])
def test_job_fails(kind):
    closed = []
    error = failure(
        [ignore, lambda session: OSError("value"), raising(kind()), ignore, ignore],
        1,
        ignore,
        closed.append,
    )
    assert (sorted(error.results), list(error.errors), error.skipped, error.session_errors) == (
        [0, 1],
        [2],
        [3, 4],
        [],
    )
    assert isinstance(error.errors[2], kind)
    assert closed == [None]


def test_running_job_finishes_and_no_more_start():
    started, closing = threading.Event(), threading.Event()

    def slow(session):
        started.set()
        return closing.wait(WAIT)

    def bad(session):
        started.wait(WAIT)
        raise KeyError

    error = failure([slow, bad, ignore], 2, ignore, lambda session: closing.set())
    assert (error.results, list(error.errors), error.skipped) == ({0: True}, [1], [2])


def test_last_job_fails():
    assert failure([raising(KeyError())], 1, ignore, ignore).skipped == []


def test_some_connects_fail(caplog):
    numbers, closed = itertools.count(), []

    def connect():
        if next(numbers) < 2:
            raise OSError("refused")
        return "s"

    assert run_jobs([lambda session: session] * 4, 3, connect, closed.append) == ["s"] * 4
    assert closed == ["s"]
    assert [(record.name, record.levelname) for record in caplog.records] == [
        ("jobs", "WARNING")
    ] * 2


@pytest.mark.parametrize("kind", [OSError, SystemExit])
def test_all_connects_fail(kind):
    closed = []
    error = failure([ignore] * 3, 2, raising(kind("c")), closed.append)
    assert (error.results, error.errors, error.skipped, closed) == ({}, {}, [0, 1, 2], [])
    assert [str(e) for e in error.session_errors] == ["c", "c"]


@pytest.mark.parametrize("kind", [OSError, SystemExit])
def test_disconnect_fails(kind):
    error = failure([ignore] * 2, 2, ignore, raising(kind("d")))
    assert (error.results, error.errors, error.skipped) == ({0: None, 1: None}, {}, [])
    assert [str(e) for e in error.session_errors] == ["d", "d"]


@pytest.mark.parametrize(
    ("jobs", "workers", "error"),
    [
        ([ignore, None], 1, TypeError),
        ([], True, TypeError),
        ([], 2.0, TypeError),
        ([], 0, ValueError),
    ],
)
def test_bad_arguments(jobs, workers, error):
    calls = []
    with pytest.raises(error):
        run_jobs(jobs, workers, lambda: calls.append(1), ignore)
    assert calls == []
