import pytest
from solution import read_or_default


@pytest.mark.parametrize("text", ["", "café\n", " two\nlines "])
def test_reads_the_file(tmp_path, text):
    (tmp_path / "f").write_bytes(text.encode())
    assert read_or_default(str(tmp_path / "f"), "default") == text


def test_missing_folder(tmp_path):
    assert read_or_default(str(tmp_path / "no" / "f"), "x") == "x"


def test_unreadable_file(tmp_path):
    with pytest.raises(OSError):
        read_or_default(str(tmp_path), "x")


def test_wrong_encoding(tmp_path):
    (tmp_path / "f").write_bytes(b"caf\xe9")
    with pytest.raises(UnicodeDecodeError):
        read_or_default(str(tmp_path / "f"), "x")
