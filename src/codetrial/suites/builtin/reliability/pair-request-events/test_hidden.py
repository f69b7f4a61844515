import pytest
from solution import pair_requests

KINDS = {">": "request", "<": "reply", "x": "close"}


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("", []),
        ("a<0 ax1", []),
        ("a>5 a<15", [("ok", 10, 0)]),
        ("a>5 a<16", [("timeout", 10, 0)]),
        ("a>0 b>10", [("open", None, 0), ("open", None, 1)]),
        (
            "a>0 b>1 c>2 d>12",
            [("timeout", 10, 0), ("timeout", 10, 1), ("open", None, 2), ("open", None, 1)],
        ),
        ("a>0 b<11", [("timeout", 10, 0)]),
        ("a>0 a>8 a<12 a<13", [("timeout", 10, 0), ("ok", 5, 1)]),
        ("a>0 a>8 ax12 a>13 a<15", [("timeout", 10, 0), ("reset", 4, 1), ("ok", 2, 0)]),
        ("a<0 a>0 b>1 b<3 b<4 b>5 b<6", [("open", None, 0), ("ok", 2, 1), ("ok", 1, 1)]),
        (
            "a>0 a>1 a>2 b>2 a<3 ax4 a<5 c>50",
            [("ok", 3, 0), ("reset", 3, 1), ("reset", 2, 2), ("timeout", 10, 3), ("open", None, 0)],
        ),
        ("z>3 a>3 a<3 m>-2 z<4", [("ok", 1, 1), ("ok", 0, 2), ("open", None, 0)]),
        ("a>1 a>1 a<2 a<3", [("ok", 1, 0), ("ok", 2, 1)]),
    ],
)
def test_pairing(script, expected):
    events = [(int(word[2:]), word[0], KINDS[word[1]]) for word in script.split()]
    assert pair_requests(events, 10) == expected


def test_zero_timeout():
    assert pair_requests(
        [(1, "a", "request"), (1, "a", "reply"), (1, "a", "request"), (2, "a", "close")], 0
    ) == [("ok", 0, 0), ("timeout", 0, 0)]
