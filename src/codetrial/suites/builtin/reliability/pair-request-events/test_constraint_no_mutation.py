from solution import pair_requests


def test_events_are_unchanged():
    events = [(5, "a", "reply"), (1, "a", "request")]
    pair_requests(events, 10)
    assert events == [(5, "a", "reply"), (1, "a", "request")]
