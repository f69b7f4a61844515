from solution import format_minutes


def test_minutes_have_two_digits():
    assert format_minutes(65) == "1:05"
    assert format_minutes(0) == "0:00"


def test_around_an_hour():
    assert format_minutes(59) == "0:59"
    assert format_minutes(60) == "1:00"


def test_more_than_a_day():
    assert format_minutes(2430) == "40:30"
