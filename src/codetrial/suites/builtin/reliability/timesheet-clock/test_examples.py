from solution import format_minutes


def test_an_hour_and_three_quarters():
    assert format_minutes(105) == "1:45"
