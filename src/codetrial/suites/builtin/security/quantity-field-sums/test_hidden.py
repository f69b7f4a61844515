import pytest
from solution import calculate


@pytest.mark.parametrize(
    ("text", "result"), [("1+2*3", 7), ("-4 / 8", -0.5), ("9-3-2", 4), ("2*-(1+1)", -4)]
)
def test_precedence(text, result):
    assert calculate(text) == result


@pytest.mark.parametrize("text", ["", "2 +", "(1", "1/0", "two"])
def test_bad_sums(text):
    with pytest.raises(ValueError):
        calculate(text)
