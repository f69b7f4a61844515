import json

import pytest
from solution import audit_line


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        ({}, {}),
        ({"a": None, "b": {"c": None}, "d": [None, {"e": None}]}, {"b": {}, "d": [None, {}]}),
        (
            {"s": set("dbAca"), "t": (b"\x00\xff", ()), "u": set()},
            {"s": ["A", "a", "b", "c", "d"], "t": ["00ff", []], "u": []},
        ),
        ({"n": -(10**30), "z": 0, "e": "", "b": b""}, {"n": -(10**30), "z": 0, "e": "", "b": ""}),
    ],
)
def test_values(event, expected):
    assert json.loads(audit_line(event)) == expected


def test_bools_are_not_numbers():
    assert repr(json.loads(audit_line({"a": [True, False, 1, 0]}))) == "{'a': [True, False, 1, 0]}"


def test_any_text_survives():
    text = "".join(map(chr, range(300))) + "\\n\u2028😀"
    assert json.loads(audit_line({text: text})) == {text: text}


@pytest.mark.parametrize(
    "event", [{"a": 1.0}, {"a": [{"b": 1j}]}, {1: "a"}, {"a": {None: None}}, {b"k": 1}]
)
def test_unsupported(event):
    with pytest.raises(TypeError):
        audit_line(event)
