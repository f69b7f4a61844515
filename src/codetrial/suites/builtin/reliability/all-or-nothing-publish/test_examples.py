import pytest
from solution import publish


def test_writes_a_file(tmp_path):
    publish(str(tmp_path), {"css/site.css": b"p {}"}, lambda: None)
    assert (tmp_path / "css" / "site.css").read_bytes() == b"p {}"


def test_failed_check_restores(tmp_path):
    (tmp_path / "index").write_bytes(b"old")
    with pytest.raises(ZeroDivisionError):
        publish(str(tmp_path), {"index": b"new"}, lambda: 1 / 0)
    assert (tmp_path / "index").read_bytes() == b"old"
