from solution import unique_names


def test_no_titles():
    assert unique_names([]) == []


def test_empty_titles():
    assert unique_names(["", "SHEET", "", " "]) == ["Sheet", "SHEET (2)", "Sheet (3)", " "]


def test_later_title_is_reserved():
    assert unique_names(["a", "a", "A (2)", "a (3)", "a"]) == [
        "a",
        "a (4)",
        "A (2)",
        "a (3)",
        "a (5)",
    ]


def test_smallest_free_number():
    assert unique_names(["a (3)", "a", "a", "a"]) == ["a (3)", "a", "a (2)", "a (4)"]


def test_lookalike_suffixes():
    assert unique_names(["a (1)", "a (02)", "a", "a"]) == ["a (1)", "a (02)", "a", "a (2)"]


def test_repeated_title_with_a_suffix():
    assert unique_names(["a (2)", "a (2)"]) == ["a (2)", "a (2) (2)"]


def test_unicode_clashes_keep_their_spelling():
    assert unique_names(["Cafe\u0301", "CAF\u00c9", "cafe"]) == [
        "Cafe\u0301",
        "CAF\u00c9 (2)",
        "cafe",
    ]
    assert unique_names(["Ma\u00df", "MASS"]) == ["Ma\u00df", "MASS (2)"]
    assert unique_names(["x2", "x\u00b2"]) == ["x2", "x\u00b2"]


def test_many_equal_titles():
    assert unique_names(["Log"] * 50_000) == ["Log"] + [f"Log ({n})" for n in range(2, 50_001)]
