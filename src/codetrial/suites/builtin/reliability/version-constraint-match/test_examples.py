from solution import satisfies


def test_range():
    assert satisfies("1.10.0", ">=1.2.3, <2")
    assert not satisfies("2.0.0", "^1.2.3")


def test_alternatives():
    assert satisfies("3.1.4", "~1.2 || 3.1")
