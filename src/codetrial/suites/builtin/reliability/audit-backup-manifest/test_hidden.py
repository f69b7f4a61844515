import hashlib

import pytest
from solution import ManifestError, audit_backup

DATA = b"\xff\r\n"
SUM = hashlib.sha256(DATA).hexdigest()


def audit(folder, text):
    (folder / "MANIFEST").write_bytes(text.encode())
    return audit_backup(str(folder))


def test_every_status(tmp_path):
    (tmp_path / "d").mkdir()
    (tmp_path / "d" / "a..b  c ").write_bytes(DATA)
    (tmp_path / ".x").write_bytes(DATA + b"!")
    text = f"{SUM}  d\r\n\r\n{SUM}  no/f\n{SUM}  .x/y\n{SUM.upper()}  d/a..b  c \n{SUM}  .x"
    assert audit(tmp_path, text) == {
        "d": "unreadable",
        "no/f": "missing",
        ".x/y": "unreadable",
        "d/a..b  c ": "ok",
        ".x": "changed",
    }


@pytest.mark.parametrize(
    "line",
    [
        " ",
        SUM,
        f"{SUM}  ",
        f"{SUM} b",
        f"{SUM[1:]}  b",
        f"{SUM}0  b",
        f"g{SUM[1:]}  b",
        *[f"{SUM}  {name}" for name in ("a", "/b", "b//c", "b/", "./b", "b/../c", "b\0")],
    ],
    ids=range(14),
)
def test_bad_line(tmp_path, line):
    with pytest.raises(ManifestError) as caught:
        audit(tmp_path, f"{SUM}  a\n\n{line}\nalso bad\n")
    assert caught.value.line == 3


@pytest.mark.parametrize("text", ["", "\n\r\n"])
def test_lists_nothing(tmp_path, text):
    with pytest.raises(ManifestError) as caught:
        audit(tmp_path, text)
    assert caught.value.line is None


@pytest.mark.parametrize("cause", [FileNotFoundError, OSError, UnicodeDecodeError])
def test_cannot_read_manifest(tmp_path, cause):
    if cause is OSError:
        (tmp_path / "MANIFEST").mkdir()
    if cause is UnicodeDecodeError:
        (tmp_path / "MANIFEST").write_bytes(SUM.encode() + b"  caf\xe9\n")
    with pytest.raises(ManifestError) as caught:
        audit_backup(str(tmp_path))
    assert caught.value.line is None
    assert isinstance(caught.value.__cause__, cause)


@pytest.mark.parametrize("name", ["a\rb", "a\x0cb", "a\u2028b"])
def test_nothing_else_ends_a_line(tmp_path, name):
    assert audit(tmp_path, f"{SUM}  {name}\n") == {name: "missing"}
