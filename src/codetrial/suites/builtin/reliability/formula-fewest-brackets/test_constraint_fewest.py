import pytest
from model import fewest, formulas
from solution import to_infix


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("a b not *", 0),
        ("a exists b *", 0),
        ("a b not * c +", 1),
        ("x a exists b not ^ * y +", 1),
        ("x a days b sum ^ % ^ y *", 1),
        ("a exists b not * sum c +", 1),
    ],
)
def test_known_formulas(text, pairs):
    assert fewest(text.split()) == pairs
    assert to_infix(text.split()).count("(") <= pairs


def test_random_formulas():
    for formula in formulas(400, 8):
        assert to_infix(list(formula)).count("(") <= fewest(formula), formula
