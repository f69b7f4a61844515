from solution import Cache


def test_pinned_entry_stays():
    cache = Cache(3, lambda key, value: None)
    cache.put("a", 1)
    cache.put("b", 2)
    cache.pin("a")
    assert cache.put("c", 3, weight=2)
    assert cache.order() == ["a", "c"]
