import pytest
from solution import DocumentError, read_document


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
@pytest.mark.parametrize("text", ["", "é\r\n😀\r \n", "\ufeffx"])
def test_marks(tmp_path, encoding, text):
    (tmp_path / "f").write_bytes(("\ufeff" + text).encode(encoding))
    assert read_document(str(tmp_path / "f")) == text


@pytest.mark.parametrize("text", ["", "a", "né\r\n"])
def test_no_mark(tmp_path, text):
    (tmp_path / "f").write_bytes(text.encode())
    assert read_document(str(tmp_path / "f")) == text


@pytest.mark.parametrize(
    ("data", "offset"),
    [
        (b"\xff", 0),
        (b"\xc3\xa9t\xe9 ", 3),
        (b"\xef\xbb\xbfab\xff", 5),
        (b"a\xe2\x82", 1),
        (b"\xff\xfea\x00b", 4),
        (b"\xfe\xff\x00a\xdc\x00", 4),
        (b"\xff\xfe\x00\x00a\x00", 4),
        (b"a" * 20_000 + b"\x80", 20_000),
    ],
    ids=range(8),
)
def test_bad_bytes(tmp_path, data, offset):
    (tmp_path / "f").write_bytes(data)
    with pytest.raises(DocumentError) as caught:
        read_document(str(tmp_path / "f"))
    assert (caught.value.reason, caught.value.offset) == ("encoding", offset)
    assert isinstance(caught.value.__cause__, UnicodeDecodeError)


@pytest.mark.parametrize(
    ("name", "reason"), [("gone", "missing"), ("folder", "unreadable"), ("file/x", "unreadable")]
)
def test_cannot_read(tmp_path, name, reason):
    (tmp_path / "folder").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(DocumentError) as caught:
        read_document(str(tmp_path / name))
    assert (caught.value.reason, caught.value.offset) == (reason, None)
    assert isinstance(caught.value.__cause__, OSError)


def test_wrong_type(tmp_path):
    for path in (None, b"f", tmp_path):
        with pytest.raises(TypeError):
            read_document(path)
