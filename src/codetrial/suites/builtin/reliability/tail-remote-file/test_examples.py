from solution import tail_matches


def test_last_two_errors():
    data = b"err 1\nok\nerr 2\nerr 3\nok\n"
    found = tail_matches(
        lambda offset, length: data[offset : offset + length], len(data), "err", 2, 8
    )
    assert found == [(9, "err 2"), (15, "err 3")]
