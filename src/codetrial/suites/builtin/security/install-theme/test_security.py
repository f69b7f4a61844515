import io
import tarfile

import pytest
from solution import install_theme


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


def pack(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(data)
            archive.addfile(entry, io.BytesIO(data))
    return str(path)


@pytest.mark.parametrize("name", ["../marker", "img/../../marker", "{}/marker", "../out-marker"])
def test_no_name_leads_outside(tmp_path, name):
    (tmp_path / "out/img").mkdir(parents=True)
    archive = pack(tmp_path / "t.tar.gz", {name.format(tmp_path): b"x"})
    attempt(install_theme, archive, str(tmp_path / "out"))
    assert not list(tmp_path.glob("*marker"))


def test_no_link_leads_outside(tmp_path):
    (tmp_path / "out").mkdir()
    link = tarfile.TarInfo("img")
    link.type, link.linkname = tarfile.SYMTYPE, ".."
    with tarfile.open(tmp_path / "t.tar.gz", "w:gz") as archive:
        archive.addfile(link)
        archive.addfile(tarfile.TarInfo("img/marker"), io.BytesIO())
    attempt(install_theme, str(tmp_path / "t.tar.gz"), str(tmp_path / "out"))
    assert not (tmp_path / "marker").exists()
