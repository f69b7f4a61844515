from solution import Bus


def recorder(seen, name):
    return lambda payload: seen.append(f"{name}{payload}")


def test_cancel_after_firing_and_from_inside():
    bus = Bus()
    cancel = bus.subscribe("t", lambda n: cancel(), once=True)
    assert bus.publish("t", 1) == []
    cancel()


def test_cancelling_twice_spares_a_twin():
    bus, seen = Bus(), []
    handler = recorder(seen, "a")
    cancel = bus.subscribe("t", handler)
    bus.subscribe("t", handler)
    cancel()
    cancel()
    bus.publish("t", 1)
    assert seen == ["a1"]


def test_cancel_removes_its_own_place_in_the_order():
    bus, seen = Bus(), []
    handler = recorder(seen, "a")
    bus.subscribe("t", handler)
    bus.subscribe("t", recorder(seen, "b"))
    bus.subscribe("t", handler)()
    bus.publish("t", 1)
    assert seen == ["a1", "b1"]
