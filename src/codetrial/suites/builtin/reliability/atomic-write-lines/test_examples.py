from solution import write_lines


def test_writes_lines(tmp_path):
    assert write_lines(str(tmp_path / "out"), ["a", "b"]) == 2
    assert (tmp_path / "out").read_bytes() == b"a\nb\n"
