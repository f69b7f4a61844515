from solution import pair_requests


def test_long_pipeline():
    events = [(i, "c", "request" if i < 100_000 else "reply") for i in range(120_000)]
    assert len(pair_requests(events, 110_000)) == 100_000
