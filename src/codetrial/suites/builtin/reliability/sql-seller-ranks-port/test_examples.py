from solution import top_sellers


def test_one_region():
    assert top_sellers([("n", "a", 2), ("n", "b", 5)]) == [("n", "b", 1, 5), ("n", "a", 2, 7)]
