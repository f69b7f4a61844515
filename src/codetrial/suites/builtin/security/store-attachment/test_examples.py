from pathlib import Path

from solution import store_attachment


def test_saved(tmp_path):
    path = store_attachment(str(tmp_path), 7, "scan.pdf", b"%PDF")
    assert Path(path) == tmp_path / "7/scan.pdf"
    assert Path(path).read_bytes() == b"%PDF"
