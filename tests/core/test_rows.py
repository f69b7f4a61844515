import gzip
import io
import json
import math
import tracemalloc
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codetrial.core import rows
from codetrial.core.errors import InputError

ROWS = [{"a": "é\u2028\x85z"}, {"a": [1, {"b": None}]}]
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)


def read(data):
    with mock.patch("sys.stdin", io.TextIOWrapper(io.BytesIO(data))):
        return list(rows.read_rows("-"))


FORMS = {
    "plain": LINES.encode(),
    "no last newline": LINES.rstrip("\n").encode(),
    "bom": LINES.encode("utf-8-sig"),
    "utf-16": LINES.encode("utf-16"),
    "utf-16 without bom": LINES.encode("utf-16-be"),
    "utf-32": LINES.encode("utf-32"),
    "crlf and blank lines": LINES.replace("\n", "\r\n \r\n").encode(),
    "cr": LINES.replace("\n", "\r").encode(),
    "gzip": gzip.compress(LINES.encode()),
    "gzip of utf-16": gzip.compress(LINES.encode("utf-16")),
    "appended gzip": b"".join(gzip.compress(json.dumps(row).encode() + b"\n") for row in ROWS),
    "joined with cat": b"".join(json.dumps(row).encode("utf-8-sig") for row in ROWS),
    "array": json.dumps(ROWS).encode(),
    "pretty objects": "\n".join(json.dumps(row, indent=2) for row in ROWS).encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_way_of_saving_gives_the_same_rows(tmp_path, form):
    (tmp_path / "any.name").write_bytes(FORMS[form])
    assert [row.fields for row in rows.read_rows(tmp_path / "any.name")] == ROWS


def test_rows_know_their_true_lines():
    assert [row.where for row in read(b"\n{}\r\n\r\n{}")] == ["<stdin>:2", "<stdin>:4"]
    pretty = json.dumps(ROWS, indent=2).encode()
    assert [row.where for row in read(pretty)] == ["<stdin>:2", "<stdin>:5"]


def test_what_python_writes_beyond_strict_json_is_read():
    [row] = read(json.dumps({"n": math.nan, "s": "\ud800", "big": 10**30 + 1}).encode())
    assert math.isnan(row.fields["n"])
    assert (row.fields["s"], row.fields["big"]) == ("\ud800", 10**30 + 1)


REFUSALS = {
    "empty": (b" \n", "empty"),
    "empty array": (b"[]", "no rows"),
    "cut row": (b'{}\n{"a": "b', ":2: the JSON stops"),
    "bad row": (b'{}\n{"a" 1}', ":2: not valid JSON at column 6"),
    "bad array": (b"[\n{},\n{}\n{}]", ":4: not valid JSON"),
    "cut array": (b"[{},", "stops"),
    "not an object": (b"{}\n[1]", ":2: the row is a list"),
    "repr": (b"{'a': 1}", "json.dumps"),
    "csv": (b"task_id,completion\n", ":1: .* CSV"),
    "zip": (b"PK\x03\x04\0\0", "zip"),
    "binary": (bytes(range(256)), "binary"),
    "cut gzip": (gzip.compress(LINES.encode())[:-6], "cut short"),
    "damaged gzip": (b"\x1f\x8b" + b"x" * 40, "damaged"),
    "cut utf-16": (LINES.encode("utf-16")[:-1], "UTF-16"),
    "deep": (b'{"a":' + b"[" * 300 + b"]" * 300 + b"}", ":1: .*200 levels"),
    "very deep": (b'{"a":' + b"[" * 500_000, ":1: .*200 levels"),
    "long number": (b'{"a":' + b"9" * 5000 + b"}", "digits"),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_bad_input_is_refused_with_its_cause(case):
    data, message = REFUSALS[case]
    with pytest.raises(InputError, match=message):
        read(data)


def test_a_missing_file_and_a_folder_are_named_as_such(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        list(rows.read_rows(tmp_path / "absent"))
    with pytest.raises(InputError, match="folder"):
        list(rows.read_rows(tmp_path))


def test_a_line_over_the_limit_is_refused():
    with pytest.raises(InputError, match=r":2: .*64 MB"):
        read(b"{}\n" + b"x" * (rows.MAX_LINE_BYTES + 1))


def test_a_gzip_bomb_is_refused():
    with pytest.raises(InputError, match="200 times"):
        read(gzip.compress(b"\n" * (1 << 20)) * 100)


def test_memory_does_not_grow_with_the_file(tmp_path):
    (tmp_path / "big").write_text((json.dumps({"a": "x" * 10_000}) + "\n") * 3000)
    tracemalloc.start()
    count = sum(1 for _ in rows.read_rows(tmp_path / "big"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert count == 3000
    assert peak < 10_000_000


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.dictionaries(st.text(), st.text() | st.integers()), min_size=1, max_size=5),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["utf-8", "utf-16"]),
    st.sampled_from([bytes, gzip.compress]),
    st.integers(1, 40),
)
def test_rows_survive_any_chunk_boundary(written, newline, encoding, pack, chunk_bytes):
    written = [{"padding": "x" * 5000}, *written]
    lines = newline.join(json.dumps(row, ensure_ascii=False) for row in written)
    with mock.patch.object(rows, "_CHUNK_BYTES", chunk_bytes):
        found = read(pack(lines.encode(encoding)))
    assert [row.fields for row in found] == written
    assert found[-1].where == f"<stdin>:{len(written)}"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(list(FORMS.values())), st.integers(0, 80), st.binary(max_size=4))
def test_damage_gives_rows_or_an_error_that_names_the_file(data, place, damage):
    try:
        names = [row.where for row in read(data[:place] + damage + data[place + 2 :])]
    except InputError as error:
        names = [str(error)]
    assert all(name.startswith("<stdin>:") for name in names)
