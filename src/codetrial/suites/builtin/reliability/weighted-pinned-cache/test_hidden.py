import pytest
from solution import Cache


def filled(capacity, **weights):
    evicted = []
    cache = Cache(capacity, lambda key, value: evicted.append(key + value))
    for key, weight in weights.items():
        assert cache.put(key, key.upper(), weight) is True
    return cache, evicted


def test_old_behaviour():
    seen = []
    cache = Cache(2, lambda key, value: seen.append((key, value, cache.order())))
    for key, value in [("a", 1), ("b", 2), ("a", 3), ("c", 4)]:
        assert cache.put(key, value)
    assert seen == [("a", 3, ["b", "c"])]
    assert (cache.get("b"), cache.get("a"), cache.get("a", 7)) == (2, None, 7)
    assert cache.order() == ["c", "b"]
    assert filled(0)[0].put("a", "A") is False


def test_evicts_just_enough():
    cache, evicted = filled(7, a=1, b=3, c=2, d=1)
    assert cache.put("e", "E", 4)
    assert (evicted, cache.order()) == (["aA", "bB"], ["c", "d", "e"])


def test_growing_and_shrinking_an_entry():
    cache, evicted = filled(5, a=2, b=1, c=2)
    assert cache.put("a", "X", 3)
    assert cache.put("a", "Y")
    assert cache.put("d", "D", 2)
    assert (evicted, cache.order(), cache.get("a")) == (["bB"], ["a", "c", "d"], "Y")


@pytest.mark.parametrize("key", ["a", "new"])
def test_refusal_changes_nothing(key):
    cache, evicted = filled(5, a=1, b=2, c=2)
    cache.pin("b")
    assert cache.put(key, "X", 4) is False
    assert (evicted, cache.order(), cache.get("a")) == ([], ["a", "b", "c"], "A")
    assert cache.put(key, "X", 3)
    assert cache.order() == ["b", key]


def test_pins_are_counted_and_survive_a_put():
    cache, evicted = filled(2, a=1, b=1)
    cache.pin("a")
    cache.pin("a")
    assert cache.put("a", "X", 2)
    cache.unpin("a")
    assert not cache.put("c", "C")
    cache.unpin("a")
    assert cache.put("c", "C")
    assert evicted == ["bB", "aX"]


def test_pin_errors_and_order():
    cache, _ = filled(2, gone=1, a=1, b=1)
    for method in (cache.pin, cache.unpin):
        with pytest.raises(KeyError):
            method("gone")
        method("a")
    with pytest.raises(ValueError):
        cache.unpin("a")
    assert cache.order() == ["a", "b"]
