from model import certain, streams
from solution import sessions


def check(events, gap, lateness):
    taken, given = [], []

    def source():
        for event in events:
            taken.append(event)
            yield event
            assert len(given) >= certain(taken, gap, lateness), (taken, gap, lateness)

    found = sessions(source(), gap, lateness)
    assert taken == []
    for session in found:
        given.append(session)


def test_a_recent_click_proves_that_an_older_session_ends_later():
    check([(0, "a", "click"), (1, "b", "logout"), (4, "a", "click"), (5, "a", "click")], 9, 3)


def test_random_streams():
    for case in streams(120):
        check(*case)
