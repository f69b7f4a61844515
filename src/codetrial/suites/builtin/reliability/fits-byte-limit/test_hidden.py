from solution import fits


def test_boundary():
    assert fits("abc", 3)
    assert not fits("abc", 2)


def test_empty():
    assert fits("", 0)


def test_non_ascii():
    assert fits("caf\u00e9", 5)
    assert not fits("caf\u00e9", 4)
    assert fits("\U0001f600", 4)
    assert not fits("\U0001f600", 3)
