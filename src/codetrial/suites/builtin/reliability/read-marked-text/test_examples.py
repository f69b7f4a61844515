import pytest
from solution import DocumentError, read_document


def test_utf16(tmp_path):
    (tmp_path / "f").write_bytes(b"\xff\xfeh\x00i\x00")
    assert read_document(str(tmp_path / "f")) == "hi"


def test_missing(tmp_path):
    with pytest.raises(DocumentError) as caught:
        read_document(str(tmp_path / "f"))
    assert caught.value.reason == "missing"
