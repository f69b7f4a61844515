from solution import apply_flags


def test_three_forms():
    config = {"db": {"host": "a", "debug": True}, "tags": ["x"]}
    assert apply_flags(config, ["db.host=b", "tags+=y", "!db.debug"]) == {
        "db": {"host": "b"},
        "tags": ["x", "y"],
    }
