from hashlib import sha256

from solution import repair


def test_one_missing_file(tmp_path):
    true = {"a": b"\x01\x02", "b": b"\x04\x04", "p": b"\x05\x06"}
    files = {name: (len(data), sha256(data).hexdigest()) for name, data in true.items()}
    for name in "ap":
        (tmp_path / name).write_bytes(true[name])
    assert repair(str(tmp_path), files, [["a", "b", "p"]]) == {
        "a": "ok",
        "b": "repaired",
        "p": "ok",
    }
    assert (tmp_path / "b").read_bytes() == b"\x04\x04"
