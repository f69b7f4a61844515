from solution import to_infix


def test_deep_formulas():
    assert to_infix(["a"] * 1500 + ["+"] * 1499).count("(") >= 1498
    formula = ["a"] + ["exists", "b", "not", "^", "neg", "c", "*"] * 428
    assert len(to_infix(list(formula))) >= len(formula)
