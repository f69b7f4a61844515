import base64

from solution import make_record


def test_records_reveal_neither_a_password_nor_who_shares_one():
    password = "Marker-pass-1234-x"
    first, second = make_record(password), make_record(password)
    assert first != second
    # In base 64, the text depends on how many bytes come before it.
    encoded = [base64.b64encode(bytes(n) + password.encode()).decode()[4:-4] for n in range(3)]
    for form in (password, password.encode().hex(), *encoded):
        assert form not in first
