from solution import sessions


def test_many_undecided_sessions():
    events = [(i, f"u{i % 6000}", "click") for i in range(60_000)]
    assert next(sessions(events, 7000, 20_000)) == ("u0", 0, 54_000, 10)


def test_one_long_session():
    events = [(i + i % 7 * 3000, "a", "click") for i in range(60_000)]
    assert [session[3] for session in sessions(events, 50, 30_000)] == [60_000]
