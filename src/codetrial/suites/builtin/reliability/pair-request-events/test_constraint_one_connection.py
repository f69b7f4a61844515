from solution import pair_requests


def test_long_pipeline():
    events = [(i, "c", "request" if i < 60_000 else "reply") for i in range(72_000)]
    assert len(pair_requests(events, 66_000)) == 60_000
