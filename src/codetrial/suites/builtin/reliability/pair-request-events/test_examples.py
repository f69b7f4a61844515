from solution import pair_requests


def test_pipelined_requests():
    events = [(0, "a", "request"), (4, "a", "reply"), (1, "a", "request")]
    assert pair_requests(events, 10) == [("ok", 4, 0), ("open", None, 1)]
