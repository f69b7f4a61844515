import hashlib

from solution import audit_backup


def test_one_good_and_one_missing(tmp_path):
    digest = hashlib.sha256(b"hi").hexdigest()
    (tmp_path / "a.txt").write_bytes(b"hi")
    (tmp_path / "MANIFEST").write_text(f"{digest}  a.txt\n{digest}  b.txt\n")
    assert audit_backup(str(tmp_path)) == {"a.txt": "ok", "b.txt": "missing"}
