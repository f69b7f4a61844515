import contextlib
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import wait_until

from codetrial.engine.cluster.batching import LARGEST, Batcher

COUNT = 40


@pytest.mark.parametrize("finished", [1, 3, LARGEST])
def test_each_gets_its_own_result_once_however_many_a_call_finishes(finished):
    sizes, done, go = [], [], threading.Event()

    def send(items):
        go.wait(60)
        sizes.append(len(items))
        done.extend(items[:finished])
        return [-item for item in items[:finished]]

    with contextlib.closing(Batcher(send, 2)) as batcher, ThreadPoolExecutor(COUNT) as threads:
        results = threads.map(batcher.ask, range(COUNT))
        wait_until(lambda: batcher._waiting.qsize() >= COUNT - 2 * LARGEST)
        go.set()
        assert list(results) == [-item for item in range(COUNT)]
    assert sorted(done) == list(range(COUNT))
    assert 1 < max(sizes) <= LARGEST


def test_a_fault_reaches_the_asker_and_closing_ends_the_threads():
    before = set(threading.enumerate())
    with contextlib.closing(Batcher(lambda items: [1 // items[0]], 3)) as batcher:
        with pytest.raises(ZeroDivisionError):
            batcher.ask(0)
        assert batcher.ask(1) == 1
    wait_until(lambda: set(threading.enumerate()) <= before)
