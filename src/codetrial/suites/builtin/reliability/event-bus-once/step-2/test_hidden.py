import pytest
from solution import Bus


def recorder(seen, name):
    return lambda payload: seen.append(f"{name}{payload}")


def test_nobody_is_skipped():
    bus, seen = Bus(), []
    for name in "abcd":
        bus.subscribe("t", recorder(seen, name), once=name != "c")
    bus.publish("t", 1)
    bus.publish("t", 2)
    assert seen == ["a1", "b1", "c1", "d1", "c2"]


@pytest.mark.parametrize(("victim", "expected"), [(0, ["a1", "b1", "c1"]), (2, ["a1", "b1"])])
def test_cancelled_during_delivery(victim, expected):
    bus, seen = Bus(), []
    cancels = [bus.subscribe("t", recorder(seen, "a"))]
    bus.subscribe("t", lambda n: cancels[victim]())
    cancels += [bus.subscribe("t", recorder(seen, name)) for name in "bc"]
    assert bus.publish("t", 1) == []
    assert seen == expected


def test_subscribed_during_delivery():
    bus, seen = Bus(), []

    def first(payload):
        bus.publish("t", 2)
        bus.subscribe("t", recorder(seen, "late"))

    bus.subscribe("t", recorder(seen, "a"))
    bus.subscribe("t", first, once=True)
    bus.publish("t", 1)
    assert seen == ["a1", "a2", "late2"]
