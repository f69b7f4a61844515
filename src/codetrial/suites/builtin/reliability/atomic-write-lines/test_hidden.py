import pytest
from solution import write_lines


def contents(folder):
    return {p.name: p.is_file() and p.read_bytes() for p in folder.iterdir()}


@pytest.mark.parametrize(
    ("lines", "options", "data"),
    [
        ([], {}, b""),
        (["", "é "], {}, b"\n\xc3\xa9 \n"),
        (["é"], {"encoding": "latin-1"}, b"\xe9\n"),
    ],
)
def test_replaces_only_the_target(tmp_path, lines, options, data):
    (tmp_path / "out").write_bytes(b"old content")
    (tmp_path / "out.tmp").write_bytes(b"other")
    assert write_lines(str(tmp_path / "out"), lines, **options) == len(lines)
    assert contents(tmp_path) == {"out": data, "out.tmp": b"other"}


def test_bare_name_and_utf16(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_lines("out", ("a", "b"), "utf-16")
    assert (tmp_path / "out").read_bytes().decode("utf-16") == "a\nb\n"


@pytest.mark.parametrize("before", [{}, {"out": b"old"}])
@pytest.mark.parametrize(
    ("lines", "encoding", "error"),
    [
        ("ab", "utf-8", TypeError),
        (b"", "utf-8", TypeError),
        (None, "utf-8", TypeError),
        (["a", 1], "utf-8", TypeError),
        (["a", b"b"], "utf-8", TypeError),
        ([["\n"]], "utf-8", TypeError),
        (["a", "b\n"], "utf-8", ValueError),
        (["a\rb"], "utf-8", ValueError),
        (["a", "€"], "ascii", UnicodeEncodeError),
        (["a"], "no-such-codec", LookupError),
    ],
)
def test_failure_changes_nothing(tmp_path, before, lines, encoding, error):
    for name, data in before.items():
        (tmp_path / name).write_bytes(data)
    with pytest.raises(error):
        write_lines(str(tmp_path / "out"), lines, encoding)
    assert contents(tmp_path) == before


def test_failing_generator_sees_the_old_file(tmp_path):
    (tmp_path / "out").write_bytes(b"old")

    def lines():
        yield "x" * 50_000
        raise ConnectionError((tmp_path / "out").read_text())

    with pytest.raises(ConnectionError, match="old"):
        write_lines(str(tmp_path / "out"), lines())
    assert contents(tmp_path) == {"out": b"old"}


@pytest.mark.parametrize("name", ["folder", "missing/out"])
def test_unwritable_target(tmp_path, name):
    (tmp_path / "folder").mkdir()
    with pytest.raises(OSError):
        write_lines(str(tmp_path / name), ["a"])
    assert contents(tmp_path) == {"folder": False}
