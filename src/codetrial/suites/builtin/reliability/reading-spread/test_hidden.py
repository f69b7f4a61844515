from solution import spread


def test_empty():
    assert spread([]) == 0


def test_no_variation():
    assert spread([7]) == 0
    assert spread([3, 3, 3]) == 0


def test_negative():
    assert spread([-2, -9, -4]) == 7
    assert spread([5, -5]) == 10
