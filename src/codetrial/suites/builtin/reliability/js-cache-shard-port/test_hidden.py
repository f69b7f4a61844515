import pytest
from solution import key_hash, shard_for


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("", 0),
        ("abc", 0x03616263),
        ("abcd", 0x61626364),
        ("abcde", 0x62636463),
        ("\u20ac", 0x21AC),
        ("\U0001f600", 0xDAE300),
        ("\ud83d", 0xD93D),
        ("\xffabc", 0xFF616263 - 2**32),
        ("\xffabcd", 0x6162636B),
        ("\x80\0\0\0", -(2**31)),
    ],
)
def test_hash(key, expected):
    assert key_hash(key) == expected


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("", "w"),
        ("a", "x"),
        ("b", "y"),
        ("abc", "z"),
        ("\xffabc", "overflow"),
        ("\xffaba", "overflow"),
        ("\xffabd", "w"),
        ("\xff\xff\xff\xff", "overflow"),
    ],
)
def test_shard(key, expected):
    assert shard_for(key, ["w", "x", "y", "z"]) == expected
