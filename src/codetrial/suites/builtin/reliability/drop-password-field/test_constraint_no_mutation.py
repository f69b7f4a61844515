from solution import without_password


def test_record_is_unchanged():
    record = {"user": "u1", "password": "x"}
    without_password(record)
    assert record == {"user": "u1", "password": "x"}
