from solution import time_bounds

NEW_YEAR = 1704067200  # 2024-01-01 00:00:00 UTC


def test_illegible_line_between_two_others():
    stamps = ["12-31 23:59:50", None, "01-01 00:00:05"]
    assert time_bounds(stamps, "UTC", NEW_YEAR - 100, NEW_YEAR + 100, 10) == [
        (NEW_YEAR - 10, NEW_YEAR - 10),
        (NEW_YEAR - 5, NEW_YEAR),
        (NEW_YEAR + 5, NEW_YEAR + 5),
    ]
