from solution import Bus


def recorder(seen, name):
    return lambda payload: seen.append(f"{name}{payload}")


def test_errors_are_collected_and_once_holds():
    bus, seen = Bus(), []
    bus.subscribe("t", lambda n: 1 / 0)
    bus.subscribe("t", recorder(seen, "a"))
    bus.subscribe("t", lambda n: {}[n], once=True)
    assert [type(error) for error in bus.publish("t", 1)] == [ZeroDivisionError, KeyError]
    assert [type(error) for error in bus.publish("t", 2)] == [ZeroDivisionError]
    assert seen == ["a1", "a2"]


def test_inner_events_wait():
    bus, seen = Bus(), []
    bus.subscribe("t", lambda n: seen.append(bus.publish("u", 2) + bus.publish("u", 3)))
    bus.subscribe("t", recorder(seen, "t"))
    bus.subscribe("u", recorder(seen, "u"))
    bus.subscribe("u", lambda n: 1 / 0, once=True)
    assert len(bus.publish("t", 1)) == 1
    assert seen == [[], "t1", "u2", "u3"]


def test_cancel():
    bus, seen = Bus(), []
    cancel = bus.subscribe("t", recorder(seen, "a"), once=True)
    bus.subscribe("t", recorder(seen, "b"))
    cancel()
    assert bus.publish("t", 1) == bus.publish("other", 2) == []
    assert seen == ["b1"]
