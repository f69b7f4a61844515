from solution import rank_products


def test_best_first():
    assert rank_products([("mug", 1, [4, 4]), ("pot", 2, [8])]) == ["pot:4", "mug:2"]
