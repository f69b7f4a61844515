from solution import usage_table


def test_empty_table():
    assert usage_table([]) == "OWNER  FILES  SIZE\n------------------\nTOTAL      0    0B\n"


def test_total_is_the_widest_cell():
    assert usage_table([("a", 9216), ("postgres", 2048)]).split("\n") == [
        "OWNER     FILES   SIZE",
        "a             1   9.0K",
        "postgres      1   2.0K",
        "----------------------",
        "TOTAL         2  11.0K",
        "",
    ]
