from solution import reserve


def test_bundle_in_a_bundle():
    stock = {"cup": 5}
    reserve(stock, {"hamper": [("set", 1)], "set": [("cup", 2)]}, [("hamper", 1)])
    assert stock == {"cup": 3}
