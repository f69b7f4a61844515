from solution import SharedCache


def test_cached_until_forgotten():
    cache = SharedCache()
    assert cache.get("a", lambda: 1) == 1
    assert cache.get("a", lambda: 2) == 1
    cache.forget("a")
    assert cache.get("a", lambda: 3) == 3
