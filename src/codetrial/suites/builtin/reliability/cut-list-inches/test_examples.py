from solution import format_length


def test_labels():
    assert format_length(1029) == "3' 4 1/2\""
    assert format_length(609) == "2'"
    assert format_length(-13) == '-1/2"'
