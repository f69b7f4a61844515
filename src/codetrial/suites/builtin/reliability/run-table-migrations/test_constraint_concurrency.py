import threading

from solution import run_migrations

WAIT = 8


def job(reads, writes, run):
    return {"reads": list(reads), "writes": list(writes), "run": run}


def test_blocked_jobs_hold_up_nothing():
    done = threading.Event()
    jobs = [
        job("", "a", lambda: done.wait(WAIT)),
        job("a", "", lambda: 1),
        job("", "a", lambda: 2),
        job("", "b", lambda: 3),
        job("b", "", lambda: done.set()),
    ]
    assert run_migrations(jobs, 2)[0] == ("ok", True)


def test_readers_run_together_after_a_writer():
    barrier = threading.Barrier(3, timeout=WAIT)
    jobs = [job("", "a", lambda: 1), *(job("a", "", lambda: barrier.wait()) for _ in range(3))]
    assert [status for status, _ in run_migrations(jobs, 3)] == ["ok"] * 4


def test_never_more_than_the_limit():
    slots, crowded = threading.Semaphore(2), threading.Event()

    def run():
        if slots.acquire(blocking=False):
            crowded.wait(0.1)
            slots.release()
        else:
            crowded.set()

    run_migrations([job("", "", run) for _ in range(4)], 2)
    assert not crowded.is_set()


def test_one_worker_keeps_list_order():
    order = []
    run_migrations(
        [job("", table, lambda i=i: order.append(i)) for i, table in enumerate("aabab")], 1
    )
    assert order == [0, 1, 2, 3, 4]
