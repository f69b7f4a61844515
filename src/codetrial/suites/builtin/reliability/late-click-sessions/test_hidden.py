from model import closed_sessions, streams
from solution import sessions


def test_a_late_click_joins_two_sessions():
    events = [(0, "a", "click"), (10, "a", "click"), (5, "a", "click"), (4, "a", "logout")]
    assert list(sessions(events, 5, 5)) == [("a", 0, 10, 3)]
    assert list(sessions(events, 5, 6)) == [("a", 0, 4, 2), ("a", 5, 10, 2)]


def test_random_streams():
    for case in streams(150):
        assert list(sessions(*case)) == [session for session, _ in closed_sessions(*case)], case
