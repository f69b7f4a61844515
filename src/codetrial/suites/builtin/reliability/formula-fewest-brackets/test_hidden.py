from model import formulas, read
from solution import to_infix


def test_a_name():
    assert read(to_infix(["total"])) == ["total"]


def test_random_formulas_read_back():
    for formula in [*formulas(200, 6), *formulas(30, 40)]:
        assert read(to_infix(list(formula))) == formula
