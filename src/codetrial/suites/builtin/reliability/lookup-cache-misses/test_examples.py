from solution import LookupCache


def test_none_is_cached():
    calls = []
    cache = LookupCache(lambda key: calls.append(key), 2, 10, lambda: 0)
    assert cache.get("a") is None
    assert cache.get("a") is None
    assert calls == ["a"]
