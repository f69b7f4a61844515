from solution import wrap


def test_words():
    assert wrap("two flat whites", 8) == ["two flat", "whites"]


def test_long_word():
    assert wrap("1 cappuccino x", 5) == ["1 cap", "pucci", "no x"]
