from solution import major_version


def test_three_parts():
    assert major_version("2.7.18") == 2
