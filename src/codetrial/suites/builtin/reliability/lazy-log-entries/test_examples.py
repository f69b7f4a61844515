from solution import log_entries


def test_traceback_joins_its_entry():
    lines = ["DEBUG: start\n", "ERROR: failed\n", "  at main\n"]
    assert list(log_entries(lines)) == [
        {"line": 2, "level": "ERROR", "message": "failed\n  at main"}
    ]
