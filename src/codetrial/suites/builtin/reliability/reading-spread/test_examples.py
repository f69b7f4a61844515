from solution import spread


def test_three_readings():
    assert spread([4, 9, 6]) == 5
