import pytest
from solution import apply_flags


@pytest.mark.parametrize(
    ("config", "flags", "expected"),
    [
        ({"a": 1}, [], {"a": 1}),
        ({}, ["a.b.c=1", "a.d="], {"a": {"b": {"c": "1"}, "d": ""}}),
        ({}, ["url=x.y?a+=b=!"], {"url": "x.y?a+=b=!"}),
        ({"a": {"b": 1}}, ["a=2"], {"a": "2"}),
        ({"a": [1], "n": None}, ["a.b=2", "n.b+=3"], {"a": {"b": "2"}, "n": {"b": ["3"]}}),
        ({}, ["a+=1", "a+=x=2"], {"a": ["1", "x=2"]}),
        (
            {"a": None, "b": {"k": 1}},
            ["a+=1", "b+=2", "c=xy", "c+=z"],
            {"a": [None, "1"], "b": [{"k": 1}, "2"], "c": ["xy", "z"]},
        ),
        ({"a": {"b": None}, "b": 1}, ["!a.b"], {"a": {}, "b": 1}),
        (
            {"a": "b", "l": ["b"], "n": 1},
            ["!a.b", "!l.b", "!n.b", "!x.y", "!z"],
            {"a": "b", "l": ["b"], "n": 1},
        ),
        ({"a": [1]}, ["!a", "a+=2"], {"a": ["2"]}),
    ],
)
def test_flags(config, flags, expected):
    assert apply_flags(config, flags) == expected
