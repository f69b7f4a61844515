from solution import merge_logs


def merged(**sources):
    return [(time, text, "".join(names)) for time, text, names in merge_logs(sources)]


def test_nothing():
    assert merged() == []
    assert merged(a=[], b=iter([])) == []


def test_interleaving():
    assert merged(a=iter([(-5, "x"), (0, ""), (9, "x")]), b=[], c=((-7, "x"), (1, "x"))) == [
        (-7, "x", "c"),
        (-5, "x", "a"),
        (0, "", "a"),
        (1, "x", "c"),
        (9, "x", "a"),
    ]


def test_clock_steps_back():
    assert merged(a=[(5, "p"), (1, "q"), (3, "r"), (6, "s")], b=[(1, "q"), (5, "r")]) == [
        (1, "q", "b"),
        (5, "p", "a"),
        (5, "q", "a"),
        (5, "r", "ab"),
        (6, "s", "a"),
    ]


def test_copies_pair_up():
    assert merged(
        z=[(1, "y"), (1, "x"), (0, "y")],
        a=[(1, "x"), (1, "x"), (1, "w"), (1, "y")],
        m=[(1, "x")] * 3,
    ) == [
        (1, "y", "za"),
        (1, "x", "zam"),
        (1, "y", "z"),
        (1, "x", "am"),
        (1, "w", "a"),
        (1, "x", "m"),
    ]


def test_copies_start_again_at_each_time():
    assert merged(a=[(1, "x"), (2, "x")], b=[(2, "x")]) == [(1, "x", "a"), (2, "x", "ab")]


def test_source_order_holds_when_heads_arrive_out_of_turn():
    assert merged(a=[(1, "p"), (2, "q"), (4, "x")], b=[(4, "w"), (4, "x")]) == [
        (1, "p", "a"),
        (2, "q", "a"),
        (4, "x", "ab"),
        (4, "w", "b"),
    ]
