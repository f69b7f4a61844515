from solution import major_version


def test_several_digits():
    assert major_version("12.0.1") == 12
    assert major_version("2024.10.3") == 2024


def test_zero():
    assert major_version("0.9.4") == 0


def test_other_lengths():
    assert major_version("5.4") == 5
    assert major_version("120.0.6099.71") == 120
