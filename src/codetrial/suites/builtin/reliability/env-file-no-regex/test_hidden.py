import pytest
from solution import parse_env


@pytest.mark.parametrize(
    ("raw", "value"),
    [
        ("", ""),
        (" a = b  # c # d", "a = b"),
        ("#fff", "#fff"),
        (" # note", ""),
        ("a#b\t#c", "a#b\t#c"),
        ("it's \\n", "it's \\n"),
        (" ' a #\\n\" ' # c", ' a #\\n" '),
        ("'a\\'", "a\\"),
        ('""#c', ""),
        (r'"\"n\\n\t\n\\"', '"n\\nt\n\\'),
        ('"a\'b" # "c"', "a'b"),
        ("é\u2028x", "é\u2028x"),
    ],
)
def test_values(raw, value):
    assert parse_env("A=" + raw) == {"A": value}


def test_lines_and_names():
    assert parse_env("") == {}
    text = "  # A=0\r\n\r\nA=1\r\n export  _b2 = 2\nexport=3\nexported=4\nA=5"
    assert parse_env(text) == {"A": "5", "_b2": "2", "export": "3", "exported": "4"}


@pytest.mark.parametrize(
    "line",
    [
        "A",
        "export A",
        "=1",
        "1A=1",
        "A-B=1",
        "A B=1",
        "É=1",
        "A='x",
        'A="x\\"',
        'A="x\\',
        "A='x'y",
        'A="x" y # c',
        'A="x\ny"',
    ],
)
def test_bad_line(line):
    with pytest.raises(ValueError):
        parse_env(line)
