from solution import round_table


def test_one_row():
    assert round_table([[1400, 1300, 1300]], 1000) == [[2, 1, 1]]


def test_one_column():
    assert round_table([[6], [7], [7]], 10) == [[0], [1], [1]]
