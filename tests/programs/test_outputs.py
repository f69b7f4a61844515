"""Comparing outputs by tokens."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codetrial.core.checks.stdio import StdioTest, expect_decimals
from codetrial.graders.outputs import difference, same_value

SPACE = st.text(" \t\r\n", min_size=1, max_size=3)
TOKENS = st.lists(st.text("ab01.-eé", min_size=1, max_size=5), max_size=6)


def matches(actual, expected, tolerance=1e-6):
    reals = expect_decimals([StdioTest(outputs=(expected,))])
    return not difference(actual.encode(), expected.encode(), tolerance, reals=reals)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ("1 2\r\n3", "1 2 \n3\n\n"),
        ("0.3333333", "0.333333333333"),
        ("0.500001", "0.5"),
        ("1000000.5", "1000000.0"),
        ("2", "2.000000"),
        ("1e-7", "0.0"),
        ("-0.000000", "0.000000"),
        ("1.9999999 0.5", "2 0.5"),
        ("2.0 0.001", "2 1e-3"),
    ],
)
def test_these_match(actual, expected):
    assert matches(actual, expected)


@pytest.mark.parametrize(
    ("actual", "expected"),
    [
        ("1000000000000000001", "1000000000000000000"),
        ("9" * 5000, "9" * 4999 + "8"),
        ("10", "010"),
        ("5.0", "5"),
        ("1000000008.0 0.5", "1000000007 0.5"),
        ("0.50001", "0.5"),
        ("nan", "0.5"),
        ("1e999", "0.5"),
        ("5", "1e+999"),
        ("1_0.0", "10.0"),
        ("100000", "1e5"),
        ("1", "1."),
        ("yes", "YES"),
        ("12", "1 2"),
        ("1", "1 2"),
        ("", "0"),
    ],
)
def test_these_differ(actual, expected):
    assert not matches(actual, expected)


def test_with_no_tolerance_decimals_are_text():
    assert not matches("1.1", "1.10", 0)


def test_a_difference_is_placed():
    assert difference(b"1 2\n\n3 5\n", b"1 2 3 4", 0) == "printed '5' on line 3, expected '4'"
    assert difference(b"a" * 500 + b"X", b"a" * 500, 0).count("aX'") == 1
    said = difference(b"a" * 500 + b"X", b"a" * 500 + b"Y", 0)
    assert "aX'" in said and "aY'" in said and len(said) < 200


@given(TOKENS, SPACE, SPACE)
def test_spacing_never_matters_and_a_token_more_always_does(tokens, one, other):
    assert matches(one.join(tokens), other.join(tokens) + other)
    assert not matches(one.join([*tokens, "0"]), other.join(tokens))
    assert not matches(one.join(tokens), other.join([*tokens, "0"]))


@given(st.integers(), st.integers())
def test_integers_are_exact_even_among_decimals(one, other):
    assert matches(f"{one} 0.5", f"{other} 0.5") == (one == other)
    assert same_value([one, 0.5], [other, 0.5], 1e-6) == (one == other)
