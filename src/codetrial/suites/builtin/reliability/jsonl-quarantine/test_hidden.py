import pytest
from solution import TooManyRejects, load_events


def load(folder, data, *args):
    (folder / "f").write_bytes(data)
    return load_events(str(folder / "f"), *args)


def test_empty(tmp_path):
    assert load(tmp_path, b"") == ([], [])


def test_line_rules(tmp_path):
    data = (
        '\ufeff{}\r\n \t\r\n\n{"a":\r"x\u2028NaN"}\nnull\n{"a": {"a": 1}, "b": {"a": 2}}'.encode()
    )
    assert load(tmp_path, data) == (
        [{}, {"a": "x\u2028NaN"}, {"a": {"a": 1}, "b": {"a": 2}}],
        [(5, "not-object")],
    )


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (b'{"a": "\xe9"}', "encoding"),
        (b"{\xff", "encoding"),
        (b'{"a": NaN}', "syntax"),
        (b"-Infinity", "syntax"),
        (b"{} {}", "syntax"),
        (b"\x0c", "syntax"),
        (b"\xef\xbb\xbf{}", "syntax"),
        (b"{\0}\0", "syntax"),
        (b'{"x": {"a": 1, "a": 2}', "syntax"),
        (b'"text"', "not-object"),
        (b'[{"a": 1, "a": 2}]', "not-object"),
        (b'{"a": 1, "a": 1}', "duplicate-key"),
        (b'{"x": [{"a": 1, "\\u0061": 2}]}', "duplicate-key"),
    ],
)
def test_reasons(tmp_path, line, reason):
    assert load(tmp_path, b"{}\n" + line + b'\n{"z": 0}\n') == ([{}, {"z": 0}], [(2, reason)])


def test_default_limit(tmp_path):
    assert len(load(tmp_path, b"x\n" * 10)[1]) == 10
    with pytest.raises(TooManyRejects):
        load(tmp_path, b"x\n" * 11)


@pytest.mark.parametrize(
    ("limit", "rejects"), [(0, [(1, "syntax")]), (1, [(1, "syntax"), (3, "not-object")])]
)
def test_stops_at_once(tmp_path, limit, rejects):
    with pytest.raises(TooManyRejects) as caught:
        load(tmp_path, b"x\n{}\n1\ny\n", limit)
    assert caught.value.rejects == rejects


@pytest.mark.parametrize("name", ["gone", "."])
def test_cannot_read(tmp_path, name):
    with pytest.raises(OSError):
        load_events(str(tmp_path / name))
