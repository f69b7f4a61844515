import pytest
from solution import format_length


@pytest.mark.parametrize(
    ("mm", "expected"),
    [
        (0, '0"'),
        (1, '1/16"'),
        (-1, '-1/16"'),
        (25, '1"'),
        (76, '3"'),
        (127, '5"'),
        (304, '11 15/16"'),
        (305, "1'"),
        (914, "3'"),
        (927, "3' 1/2\""),
        (-1029, "-3' 4 1/2\""),
        (-609, "-2'"),
        (1524, "5'"),
        (330, "1' 1\""),
        (30480, "100'"),
    ],
)
def test_sixteenths(mm, expected):
    assert format_length(mm) == expected


@pytest.mark.parametrize(
    ("mm", "per_inch", "expected"),
    [
        (12, 1, '0"'),
        (-12, 1, '0"'),
        (13, 1, '1"'),
        (-3, 4, '0"'),
        (-4, 4, '-1/4"'),
        (300, 2, "1'"),
        (304, 32, '11 31/32"'),
        (8, 10, '3/10"'),
    ],
)
def test_other_precisions(mm, per_inch, expected):
    assert format_length(mm, per_inch) == expected
