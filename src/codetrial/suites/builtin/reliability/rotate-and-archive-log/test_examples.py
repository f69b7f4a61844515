import gzip

from solution import archive_log


def test_archives_and_prunes(tmp_path):
    (tmp_path / "app.log").write_bytes(b"line\n")
    (tmp_path / "app.log.4.gz").write_bytes(b"old")
    assert archive_log(str(tmp_path / "app.log"), 1, lambda data: gzip.compress(data)) == [
        "app.log.4.gz"
    ]
    assert gzip.decompress((tmp_path / "app.log.5.gz").read_bytes()) == b"line\n"
    assert (tmp_path / "app.log").read_bytes() == b""
