import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from solution import Quota


class Clock:
    now = 1000

    def __call__(self):
        return self.now


def make(window=60, ttl=10):
    clock = Clock()
    return Quota(100, window, ttl, clock), clock


def test_exact_fit():
    quota, _ = make()
    assert not quota.reserve("a", 101)
    assert quota.reserve("a", 100)
    assert quota.available() == 0


def test_hold_lapses():
    quota, clock = make()
    quota.reserve("a", 30)
    clock.now = 1009
    assert quota.available() == 70
    clock.now = 1010
    assert quota.available() == 100


def test_resize_keeps_the_time():
    quota, clock = make()
    quota.reserve("a", 30)
    quota.reserve("b", 20)
    clock.now = 1005
    assert not quota.reserve("a", 81)
    assert quota.available() == 50
    assert quota.reserve("a", 80)
    clock.now = 1010
    assert quota.available() == 100


def test_shrinking_while_overspent():
    quota, _ = make()
    quota.reserve("a", 30)
    quota.reserve("b", 20)
    quota.settle("b", 150)
    assert quota.available() == 0
    assert quota.reserve("a", 30)
    assert quota.reserve("a", 10)
    assert not quota.reserve("a", 11)


def test_charges_lapse_by_the_time_of_their_holds():
    quota, clock = make()
    quota.reserve("a", 1)
    clock.now = 1005
    quota.reserve("b", 1)
    quota.settle("b", 7)
    quota.settle("a", 40)
    for now, free in [(1059, 53), (1060, 93), (1064, 93), (1065, 100)]:
        clock.now = now
        assert quota.available() == free


def test_hold_outlives_the_window():
    quota, clock = make(window=5, ttl=50)
    quota.reserve("a", 30)
    clock.now = 1020
    assert quota.available() == 70
    quota.settle("a", 30)
    assert quota.available() == 100


def test_settle_needs_a_live_hold():
    quota, clock = make()
    quota.reserve("lapsed", 5)
    quota.reserve("settled", 5)
    quota.settle("settled", 0)
    clock.now = 1010
    for key in ("lapsed", "settled", "unknown"):
        with pytest.raises(KeyError):
            quota.settle(key, 9)
    assert quota.available() == 100


def test_key_is_used_again():
    quota, clock = make()
    quota.reserve("a", 90)
    clock.now = 1010
    assert quota.reserve("a", 20)
    clock.now = 1019
    quota.settle("a", 15)
    assert quota.reserve("a", 5)
    quota.settle("a", 5)
    assert quota.available() == 80


def test_threads_never_overbook():
    quota, _ = make()
    with ThreadPoolExecutor(4) as pool:
        granted = list(pool.map(lambda n: quota.reserve(str(n), 7), range(40)))
    assert granted.count(True) == 14
    assert quota.available() == 2


def test_other_calls_wait_while_one_reads_the_clock():
    armed, stalled, resume, overlapped = (threading.Event() for _ in range(4))
    ready = threading.Barrier(4, timeout=60)

    def clock():
        if stalled.is_set() and not resume.is_set():
            overlapped.set()
        elif armed.is_set():
            stalled.set()
            resume.wait()
        return 1000

    def rival(method, *args):
        ready.wait()
        return method(*args)

    quota = Quota(100, 60, 10, clock)
    quota.reserve("old", 10)
    calls = [(quota.reserve, "b", 60), (quota.settle, "old", 5), (quota.available,)]
    armed.set()
    with ThreadPoolExecutor(4) as pool:
        try:
            first = pool.submit(quota.reserve, "a", 60)
            assert stalled.wait(60)
            rivals = [pool.submit(rival, *call) for call in calls]
            ready.wait()
            # A sound answer sits out this wait, so a slow machine cannot fail it.
            overlapped.wait(1)
        finally:
            resume.set()
    assert not overlapped.is_set()
    granted, _, seen = (future.result() for future in rivals)
    assert sorted([first.result(), granted]) == [False, True]
    assert seen in (30, 35, 90, 95)
    assert quota.available() == 35
