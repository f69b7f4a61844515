from solution import make_record, matches


def test_right_password():
    assert matches("plum tree 42", make_record("plum tree 42"))
