from datetime import date

import pytest
from solution import LeaveError, parse_leave

JULY = date(2024, 7, 1), date(2024, 7, 31)


def test_two_blocks():
    assert parse_leave("2024-07-05+1,2024-07-10", *JULY, 3) == [
        date(2024, 7, 5),
        date(2024, 7, 8),
        date(2024, 7, 10),
    ]


def test_saturday():
    with pytest.raises(LeaveError) as caught:
        parse_leave("2024-07-06", *JULY, 1)
    assert (caught.value.offset, caught.value.expected) == (9, "1234589")
