from solution import usage_table


def test_report():
    assert usage_table([("web", 1025), ("backups", 12), ("web", 0)]).splitlines() == [
        "OWNER    FILES  SIZE",
        "web          2  1.1K",
        "backups      1   12B",
        "--------------------",
        "TOTAL        3  1.1K",
    ]
