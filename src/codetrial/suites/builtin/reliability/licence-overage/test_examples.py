from solution import overages


def test_two_users_and_one_seat():
    assert overages([("a", 1, 10), ("b", 4, 6)], 1) == [(4, 6, 2)]
