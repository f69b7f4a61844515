from solution import overages


def test_no_sessions():
    assert overages([], 0) == []


def test_touching_sessions_do_not_overlap():
    assert overages([("b", 5, 9), ("a", 0, 5)], 1) == []


def test_one_user_takes_one_seat():
    assert overages([("a", 0, 9), ("a", 0, 9), ("a", 2, 4)], 1) == []
    assert overages([("a", 0, 9), ("a", 2, 4), ("b", 3, 7)], 1) == [(3, 7, 2)]


def test_handover_neither_splits_nor_raises_the_peak():
    assert overages([("a", 0, 9), ("b", 0, 5), ("c", 5, 9)], 1) == [(0, 9, 2)]
    assert overages([("c", 5, 9), ("b", 0, 5), ("a", 0, 9)], 1) == [(0, 9, 2)]


def test_empty_and_reversed_sessions():
    assert overages([("a", 3, 3), ("b", 8, 2)], 0) == []
    assert overages([("a", 0, 9), ("a", 8, 2)], 0) == [(0, 9, 1)]


def test_each_period_has_its_own_peak():
    assert overages([("a", -5, 0), ("b", -4, -3), ("", 1, 10**18)], 0) == [
        (-5, 0, 2),
        (1, 10**18, 1),
    ]


def test_many_sessions():
    sessions = [(str(n), n, n + 50_000) for n in range(50_000)]
    assert overages(sessions, 10) == [(10, 99_989, 50_000)]
