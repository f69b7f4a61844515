import pytest
from solution import LexError, tokenize


def test_kinds():
    assert tokenize('a_1 =[20,\t"#\\""] # c') == [
        ("name", "a_1", 1, 1),
        ("sign", "=", 1, 5),
        ("sign", "[", 1, 6),
        ("number", "20", 1, 7),
        ("sign", ",", 1, 9),
        ("string", '"#\\""', 1, 11),
        ("sign", "]", 1, 16),
    ]
    assert tokenize("") == []


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_line_ends(end):
    source = 'a # c\n\n  "x\n\\\nyz" b\n"\n"c'.replace("\n", end)
    tokens = tokenize(source)
    assert [token[2:] for token in tokens] == [(1, 1), (3, 3), (5, 5), (6, 1), (7, 2)]
    assert tokens[3][1] == f'"{end}"'


def test_mixed_line_ends():
    assert tokenize("\n\r\r\n x") == [("name", "x", 4, 2)]


def test_other_separators_do_not_end_a_line():
    assert tokenize('\f"\u2028\x85" x')[-1] == ("name", "x", 1, 7)


@pytest.mark.parametrize(
    ("source", "place"), [("$", (1, 1)), ('"a\nb" ?', (2, 4)), ('x\r= "a\nb', (2, 3))]
)
def test_errors(source, place):
    with pytest.raises(LexError) as caught:
        tokenize(source)
    assert (caught.value.line, caught.value.column) == place
