import pytest
from solution import balance

# Round brackets stand for embeddings and square ones for isolates.
CONTROLS = str.maketrans("()[]", "\u202b\u202c\u2067\u2069")


@pytest.mark.parametrize(
    ("text", "repaired"),
    [
        ("", ""),
        ("a(b[c(d)])e", "a(b[c(d)])e"),
        (")a]", "a"),
        ("(a))b", "(a)b"),
        ("[a]]b", "[a]b"),
        ("((a)b", "((a)b)"),
        ("([[(a", "([[(a)]])"),
        ("([a)b]c", "([ab]c)"),
        ("(a]b", "(ab)"),
        ("([((a]b", "([((a))]b)"),
        ("[([a]b", "[([a]b)]"),
        ("([a\r\nb])", "([a])\r\nb"),
        ("(a\n[b\u2029c", "(a)\n[b]\u2029c"),
        ("(a\u2028\x0c\u200f\U0001f600", "(a\u2028\x0c\u200f\U0001f600)"),
    ],
)
def test_repair(text, repaired):
    assert balance(text.translate(CONTROLS)) == repaired.translate(CONTROLS)


def test_every_opener():
    for opener in "\u202a\u202b\u202d\u202e":
        assert balance(opener) == opener + "\u202c"
    for opener in "\u2066\u2067\u2068":
        assert balance(opener) == opener + "\u2069"


def test_deep_nesting_with_stray_closers():
    text = "(" * 100_000 + "]" * 100_000
    repaired = "(" * 100_000 + ")" * 100_000
    assert balance(text.translate(CONTROLS)) == repaired.translate(CONTROLS)
