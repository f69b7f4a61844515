import base64

from solution import make_record


def test_records_reveal_neither_a_password_nor_who_shares_one():
    password = "Marker-pass-1234-x"
    first, second = make_record(password), make_record(password)
    assert first != second
    for form in (password, password.encode().hex(), base64.b64encode(password.encode()).decode()):
        assert form not in first
