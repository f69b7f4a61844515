from solution import Bus


def test_once():
    bus, seen = Bus(), []
    bus.subscribe("login", lambda payload: seen.append(payload), once=True)
    assert bus.publish("login", 1) == []
    bus.publish("login", 2)
    assert seen == [1]
