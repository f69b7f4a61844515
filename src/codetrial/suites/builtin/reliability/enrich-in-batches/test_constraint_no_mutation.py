from solution import enrich


def test_records_are_unchanged():
    records = [{"user": 1}, {"name": "old"}, {"user": 1}]
    list(enrich(records, lambda ids: {1: "a"}, 1, 2))
    assert records == [{"user": 1}, {"name": "old"}, {"user": 1}]
