from solution import pair_requests


def test_many_connections():
    events = [(i, f"c{i % 100_000}", "request" if i < 100_000 else "close") for i in range(120_000)]
    assert len(pair_requests(events, 110_000)) == 100_000
