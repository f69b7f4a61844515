from solution import parse_query


def test_query():
    assert parse_query('hat -tag:"dark red"') == [(False, None, "hat"), (True, "tag", "dark red")]
