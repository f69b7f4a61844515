from solution import badge


def test_small_counts():
    assert badge(0) == "0"
    assert badge(42) == "42"


def test_boundary():
    assert badge(99) == "99"
    assert badge(100) == "99+"
