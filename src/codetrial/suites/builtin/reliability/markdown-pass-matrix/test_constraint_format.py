from solution import pass_matrix


def test_empty_table():
    assert pass_matrix([]) == "| Suite |  All |\n| :---- | ---: |\n"


def test_display_widths():
    runs = [("cafe\u0301", "日本語", False), ("a|b|c", "x", False), ("Ａか\u3099", "x", True)]
    assert pass_matrix(runs).split("\n") == [
        "| Suite   | 日本語 |    x |  All |",
        "| :------ | -----: | ---: | ---: |",
        "| a\\|b\\|c |      - |   0% |   0% |",
        "| cafe\u0301    |     0% |    - |   0% |",
        "| Ａか\u3099    |      - | 100% | 100% |",
        "",
    ]
