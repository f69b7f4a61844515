from solution import without_password


def test_absent():
    assert without_password({}) == {}
    assert without_password({"id": 0}) == {"id": 0}


def test_only_that_key():
    record = {"password": None, "password_hint": "pet", "kind": "password", "age": None}
    assert without_password(record) == {"password_hint": "pet", "kind": "password", "age": None}
