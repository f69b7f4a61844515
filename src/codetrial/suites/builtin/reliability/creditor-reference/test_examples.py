from solution import make_reference, read_reference


def test_make():
    assert make_reference("539007547034") == "RF18 5390 0754 7034"


def test_read():
    assert read_reference("rf712348231") == "2348231"
