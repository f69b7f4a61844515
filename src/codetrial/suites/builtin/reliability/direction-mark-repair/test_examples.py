from solution import balance


def test_closes_an_open_embedding():
    assert balance("a\u202eb") == "a\u202eb\u202c"


def test_drops_a_stray_closer():
    assert balance("a\u2069b") == "ab"
