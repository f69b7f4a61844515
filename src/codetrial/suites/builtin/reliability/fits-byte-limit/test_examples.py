from solution import fits


def test_short():
    assert fits("hello", 10)


def test_long():
    assert not fits("hello", 3)
