from solution import sessions


def test_two_users():
    events = [(5, "a", "click"), (3, "a", "click"), (4, "b", "logout"), (30, "a", "click")]
    assert list(sessions(events, 10, 2)) == [("b", 4, 4, 1), ("a", 3, 5, 2), ("a", 30, 30, 1)]
