from solution import on_call


def test_window_cuts_turns():
    assert on_call(["a", "b", "c"], 10, [], 23, 41) == [(23, 30, "c"), (30, 40, "a"), (40, 41, "b")]


def test_before_zero():
    assert on_call(["a", "b", "c"], 10, [], -13, 2) == [(-13, -10, "b"), (-10, 0, "c"), (0, 2, "a")]


def test_empty_window():
    assert on_call(["a"], 10, [], 5, 5) == []
    assert on_call(["a"], 10, [(0, 20, "b")], 15, 5) == []


def test_later_override_wins():
    assert on_call(["a"], 10, [(0, 9, "x"), (3, 5, "y")], 0, 9) == [
        (0, 3, "x"),
        (3, 5, "y"),
        (5, 9, "x"),
    ]
    assert on_call(["a"], 10, [(3, 5, "y"), (0, 9, "x")], 0, 9) == [(0, 9, "x")]


def test_joins():
    assert on_call(["a", "a", "b"], 10, [(20, 24, "a")], 0, 30) == [(0, 24, "a"), (24, 30, "b")]


def test_gap_is_not_joined():
    assert on_call(["a"], 10, [(4, 6, None)], 0, 20) == [(0, 4, "a"), (6, 20, "a")]
    assert on_call(["a"], 10, [(-5, 50, None), (7, 8, "b")], 0, 20) == [(7, 8, "b")]


def test_overrides_that_do_nothing():
    assert on_call(["a"], 10, [(5, 5, "x"), (8, 2, "x"), (-4, 0, "x"), (10, 12, "x")], 0, 10) == [
        (0, 10, "a")
    ]


def test_long_turns():
    t = 10**10
    assert on_call(["a", "b"], t, [], 1, 2 * t) == [(1, t, "a"), (t, 2 * t, "b")]
