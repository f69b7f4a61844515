from solution import reset_code


def test_length():
    assert len(reset_code()) == 24
