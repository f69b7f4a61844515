import pytest
from solution import LookupCache


class Backend:
    def __init__(self, value=1, delay=0):
        self.value, self.delay, self.now, self.loads = value, delay, 0, ""

    def load(self, key):
        self.loads += key
        self.now += self.delay
        if key == "!":
            raise OSError(key)
        return self.value

    def cache(self, size):
        return LookupCache(self.load, size, 10, lambda: self.now)

    def ask(self, cache, at, keys):
        self.now = at
        for key in keys:
            assert cache.get(key) == self.value


@pytest.mark.parametrize("value", [None, 0, "", [], False, "found"])
def test_any_result_is_kept_until_it_expires(value):
    backend = Backend(value, delay=3)
    cache = backend.cache(2)
    backend.ask(cache, 0, "a")
    backend.ask(cache, 12.5, "a")
    assert backend.loads == "a"
    backend.value = "new"
    backend.ask(cache, 13, "aa")
    assert backend.loads == "aa"


def test_least_recently_used_goes():
    backend = Backend(None)
    backend.ask(backend.cache(2), 0, "abacab")
    assert backend.loads == "abcb"


def test_reloading_counts_as_use():
    backend = Backend()
    cache = backend.cache(2)
    backend.ask(cache, 0, "a")
    backend.ask(cache, 5, "b")
    backend.ask(cache, 10, "acab")
    assert backend.loads == "abacb"


def test_expired_entries_go_first():
    backend = Backend()
    cache = backend.cache(2)
    backend.ask(cache, 0, "a")
    backend.ask(cache, 5, "ba")
    backend.ask(cache, 10, "cb")
    assert backend.loads == "abc"


def test_errors_are_not_stored():
    backend = Backend()
    cache = backend.cache(1)
    cache.get("a")
    for _ in range(2):
        with pytest.raises(OSError):
            cache.get("!")
    cache.get("a")
    assert backend.loads == "a!!"
