from solution import load_events


def test_one_bad_line(tmp_path):
    (tmp_path / "f").write_bytes(b'{"a": 1}\n{"a": \n{"a": 3}\n')
    assert load_events(str(tmp_path / "f")) == ([{"a": 1}, {"a": 3}], [(2, "syntax")])
