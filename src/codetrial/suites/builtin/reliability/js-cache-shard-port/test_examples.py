from solution import key_hash, shard_for


def test_short_key():
    assert key_hash("a") == 0x161
    assert shard_for("a", ["even", "odd"]) == "odd"
