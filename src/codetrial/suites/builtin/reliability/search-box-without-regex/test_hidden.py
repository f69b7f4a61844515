import pytest
from solution import parse_query, term_spans


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", []),
        ('  " ', []),
        ("a  b\tc\n", ["a", "b\tc\n"]),
        ("- a -", ["-", "a", "-"]),
        ("tag: x", ["tag:", "x"]),
        ("Tag:x é:x a1:x :x", ["Tag:x", "é:x", "a1:x", ":x"]),
        ('a"b c"d', ["a", "b c", "d"]),
        ('"" x', ["", "x"]),
        ('"a b', ["a", "b"]),
        ('tag:"a b', ["tag:", "a", "b"]),
        ('-"a', ["-", "a"]),
        ('"a\nb c"', ["a\nb c"]),
        (r'"a\"b \\ \n"', [r'a"b \ \n']),
        (r'"a\\" b', ["a\\", "b"]),
        (r'"a b\"', ["a", "b\\"]),
        ('"a\\', ["a\\"]),
        ('"a \\\nb" c"', ["a", "\\\nb", " c"]),
        (r"a\\b", [r"a\\b"]),
        ("tag:", ["tag:"]),
    ],
)
def test_plain_words(text, words):
    assert parse_query(text) == [(False, None, word) for word in words]


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("-a --b", [(True, None, "a"), (True, None, "-b")]),
        ("az:b:c", [(False, "az", "b:c")]),
        ("-t:-x", [(True, "t", "-x")]),
        ("-t: -:x", [(True, None, "t:"), (True, None, ":x")]),
        ('t:""', [(False, "t", "")]),
        ('-t:"x', [(True, None, "t:"), (False, None, "x")]),
        ('"-t:x', [(True, "t", "x")]),
        ('-"a"-t:b', [(True, None, "a"), (True, "t", "b")]),
    ],
)
def test_prefixes(text, terms):
    assert parse_query(text) == terms


def test_spans():
    assert term_spans(' a -t:"b c"d') == [(1, 2), (3, 11), (11, 12)]
    assert term_spans('t:"x y') == [(0, 2), (3, 4), (5, 6)]
    assert term_spans(" ") == []
