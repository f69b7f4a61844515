from solution import decode_filters, encode_filters


def test_round_trip():
    filters = {"town": "Leeds", "pay": (30, 45), "tags": {"remote"}}
    assert decode_filters(encode_filters(filters)) == filters
