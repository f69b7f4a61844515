from solution import without_password


def test_drops_the_password():
    assert without_password({"user": "u1", "password": "x"}) == {"user": "u1"}
