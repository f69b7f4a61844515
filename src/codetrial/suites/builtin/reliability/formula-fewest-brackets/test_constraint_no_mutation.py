from solution import to_infix


def test_formula_is_unchanged():
    formula = ["a", "b", "+", "neg"]
    to_infix(formula)
    assert formula == ["a", "b", "+", "neg"]
