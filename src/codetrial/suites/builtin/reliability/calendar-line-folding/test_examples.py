from solution import fold_property


def test_escapes_and_folds():
    assert fold_property("SUMMARY", "Lunch, then a walk", 16) == [
        "SUMMARY:Lunch\\, ",
        " then a walk",
    ]
