import pytest
from solution import highlight


@pytest.mark.parametrize(
    ("text", "terms", "expected"),
    [
        ("", ["a"], ""),
        ("abc", [], "abc"),
        ("abc", ["", "\u0301", "x"], "abc"),
        ("Banana!", ["ANA"], "B[anana]!"),
        ("abcd ab", ["ab", "cd"], "[abcd] [ab]"),
        ("abcde", ["abcd", "b"], "[abcd]e"),
        ("Straße 5", ["STRASSE"], "[Straße] 5"),
        ("Maße", ["mas"], "[Maß]e"),
        ("Maße", ["se"], "Ma[ße]"),
        ("Masse x", ["maß"], "[Mass]e x"),
        ("o\ufb03ce hours", ["ic", "our"], "o[\ufb03c]e h[our]s"),
        ("cafe\u0301 noir", ["café"], "[cafe\u0301] noir"),
        ("cafe\u0301 noir", ["no"], "cafe\u0301 [no]ir"),
        ("e\u0323\u0302t", ["e"], "[e\u0323\u0302]t"),
        ("e\u0301t", ["t"], "e\u0301[t]"),
        ("e\u0301te\u0301", ["ete"], "[e\u0301te\u0301]"),
        ("\u0301aa", ["a"], "\u0301[aa]"),
        ("İzmir port", ["iz", "port"], "[İz]mir [port]"),
        ("한글 검색", ["검색"], "한글 [검색]"),
    ],
)
def test_highlight(text, terms, expected):
    assert highlight(text, terms) == expected
