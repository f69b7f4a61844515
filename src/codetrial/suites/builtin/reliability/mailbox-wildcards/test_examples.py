from solution import Broker


def test_wildcards():
    broker = Broker()
    broker.bind("order.**", "audit")
    broker.bind("order.paid", "shop")
    assert broker.publish("order.paid", 7) == ["shop", "audit"]
    assert broker.drain("audit") == [7]
