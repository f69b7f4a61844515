from solution import pair_requests


def test_many_connections():
    events = [(i, f"c{i % 60_000}", "request" if i < 60_000 else "close") for i in range(72_000)]
    assert len(pair_requests(events, 66_000)) == 60_000
