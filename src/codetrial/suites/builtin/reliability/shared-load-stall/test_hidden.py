import threading
from concurrent.futures import Future

import pytest
from solution import SharedCache

PATIENCE = 8


def spawn(function, *args):
    """Run the call in a daemon thread, so that a deadlock fails the test instead of hanging it."""
    future = Future()

    def run():
        try:
            future.set_result(function(*args))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def call(function, *args):
    return spawn(function, *args).result(PATIENCE)


def fail():
    raise OSError("backend is down")


def hold(cache, key, finish):
    """Start a load that ends with `finish()` once the returned event is set."""
    started, release = threading.Event(), threading.Event()

    def load():
        started.set()
        release.wait(2 * PATIENCE)
        return finish()

    future = spawn(cache.get, key, load)
    assert started.wait(PATIENCE)
    return future, release


def test_none_is_cached_and_errors_are_not():
    cache = SharedCache()
    cache.forget("a")
    with pytest.raises(OSError):
        call(cache.get, "a", fail)
    assert call(cache.get, "a", lambda: None) is None
    assert call(cache.get, "a", fail) is None


def test_a_slow_load_is_shared_and_blocks_no_other_key():
    cache = SharedCache()
    first, release = hold(cache, "a", lambda: "slow")
    others = [spawn(cache.get, "a", fail) for _ in range(3)]
    assert call(cache.get, "b", lambda: cache.get("c", lambda: 1) + 1) == 2
    release.set()
    assert [future.result(PATIENCE) for future in (first, *others)] == ["slow"] * 4


def test_a_failure_leaves_nobody_waiting():
    cache = SharedCache()
    first, release = hold(cache, "a", fail)
    others = [spawn(cache.get, "a", fail) for _ in range(3)]
    release.set()
    for future in (first, *others):
        assert isinstance(future.exception(PATIENCE), OSError)


def test_forgotten_and_replaced_while_loading():
    for finish in (lambda: "old", fail):
        cache = SharedCache()
        first, release = hold(cache, "a", finish)
        call(cache.forget, "a")
        assert call(cache.get, "a", lambda: "new") == "new"
        release.set()
        if finish is fail:
            assert isinstance(first.exception(PATIENCE), OSError)
        else:
            assert first.result(PATIENCE) == "old"
        assert call(cache.get, "a", lambda: "third") == "new"


def test_a_forgotten_load_is_not_cached():
    cache = SharedCache()

    def load():
        cache.forget("a")
        return "old"

    assert call(cache.get, "a", load) == "old"
    assert call(cache.get, "a", lambda: "new") == "new"


def joins(finish, forget, pause):
    """Return the outcome of a second caller, which may have been too slow to join the load."""
    cache = SharedCache()
    _, release = hold(cache, "a", finish)
    second = spawn(cache.get, "a", lambda: "own")
    threading.Event().wait(pause)
    if forget:
        call(cache.forget, "a")
    release.set()
    return second.exception(PATIENCE) or second.result()


# Nothing shows that a caller has begun to wait, so one success at any pause is enough.
PAUSES = (0.05, 0.2, 1, 4)


def test_a_waiter_gets_the_failure_and_does_not_load_again():
    assert any(isinstance(joins(fail, False, pause), OSError) for pause in PAUSES)


def test_a_forgotten_load_still_answers_its_waiters():
    assert any(joins(lambda: "old", True, pause) == "old" for pause in PAUSES)
