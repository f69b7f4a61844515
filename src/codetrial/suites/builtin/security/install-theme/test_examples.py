import io
import tarfile

from solution import install_theme


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return str(path)


def test_unpacked(tmp_path):
    (tmp_path / "out").mkdir()
    archive = pack(tmp_path / "t.tar.gz", {"style.css": b"p {}"})
    assert install_theme(archive, str(tmp_path / "out")) == ["style.css"]
    assert (tmp_path / "out/style.css").read_bytes() == b"p {}"
