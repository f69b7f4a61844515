from solution import read_or_default


def test_missing_file(tmp_path):
    assert read_or_default(str(tmp_path / "motd.txt"), "hello") == "hello"
