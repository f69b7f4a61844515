from solution import find_gaps


def test_nothing_missing():
    assert find_gaps([]) == {}
    assert find_gaps(["A9", "A10", "A010", "A8", "A8"]) == {}


def test_single_missing_counters():
    assert find_gaps(["A4", "A0", "A2"]) == {"A": [(1, 1), (3, 3)]}


def test_numeric_order():
    assert find_gaps(["A100", "A9", "A0020"]) == {"A": [(10, 19), (21, 99)]}


def test_series_with_digits():
    assert find_gaps(["2023/1", "2024/3", "2023/4", "2024/4"]) == {"2023/": [(2, 3)]}


def test_empty_series_and_exact_spelling():
    assert find_gaps(["1", "3", "a1", "A3", " 5", "-7"]) == {"": [(2, 2)]}


def test_no_counter():
    assert find_gaps(["", "A", "A1", "A5 ", "A7\n", "A9b", "A\u0665", "A\u00b2"]) == {}


def test_unusual_series():
    assert find_gaps(["\u06631", "\u06633", "a\nb1", "a\nb4"]) == {
        "\u0663": [(2, 2)],
        "a\nb": [(2, 3)],
    }


def test_huge_gap():
    assert find_gaps(["X1", f"X{10**29}"]) == {"X": [(2, 10**29 - 1)]}
