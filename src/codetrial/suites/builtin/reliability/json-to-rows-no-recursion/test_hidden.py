import pytest
from solution import to_rows


@pytest.mark.parametrize(
    ("document", "rows"),
    [
        ({}, [{}]),
        ({"a": None, "b": {"c": {"d": "xy"}, "e": 0}}, [{"a": None, "b.c.d": "xy", "b.e": 0}]),
        ({"a": [], "b": {}, "c": 1}, [{"c": 1}]),
        ({"a": [1, [], [2, [3]], {}, 1]}, [{"a": 1}, {}, {"a": 2}, {"a": 3}, {}, {"a": 1}]),
        (
            {"z": {"y": [1, 2]}, "a": [3, 4]},
            [{"z.y": 1, "a": 3}, {"z.y": 1, "a": 4}, {"z.y": 2, "a": 3}, {"z.y": 2, "a": 4}],
        ),
        (
            {"a": [{"b": [1, 2], "c": 3}, {"d": 4}, 5], "e": ""},
            [
                {"a.b": 1, "a.c": 3, "e": ""},
                {"a.b": 2, "a.c": 3, "e": ""},
                {"a.d": 4, "e": ""},
                {"a": 5, "e": ""},
            ],
        ),
    ],
)
def test_rows(document, rows):
    assert to_rows(document) == rows
