import io

import pytest
from solution import UploadError, read_upload


def reason(wire, limit=100):
    stream = io.BytesIO(wire)
    with pytest.raises(UploadError) as caught:
        read_upload(lambda n: stream.read(n), limit)
    return caught.value.reason


@pytest.mark.parametrize("most", [1, 3, 1000])
@pytest.mark.parametrize(
    ("wire", "data", "trailers"),
    [
        (b"0\r\n\r\n", b"", {}),
        (
            b"0A; x=~\r\n0\r\n\r\n\xff1234\r\n10\r\n0123456789abcdef\r\n"
            b"00;\r\nContent-Length:  26 \r\nA:\r\nb2:X: y\r\n\r\n",
            b"0\r\n\r\n\xff12340123456789abcdef",
            {"content-length": "26", "a": "", "b2": "X: y"},
        ),
        (b"0" * 61 + b"1\r\nx\r\n0\r\n\r\n", b"x", {}),
    ],
    ids=range(3),
)
def test_valid(most, wire, data, trailers):
    stream = io.BytesIO(wire + b"NEXT")
    result = read_upload(lambda n: stream.read(min(n, most)), len(data))
    assert result == (data, trailers)
    assert isinstance(result[0], bytes)
    assert stream.read() == b"NEXT"


def test_every_prefix_is_truncated():
    wire = b"2\r\nab\r\n0\r\ncontent-length:9\r\n\r\n"
    assert {reason(wire[:size]) for size in range(len(wire))} == {"truncated"}


@pytest.mark.parametrize("wire", [b"zz", b"1\r\naX", b"1" * 63])
def test_incomplete_parts_are_not_judged(wire):
    assert reason(wire) == "truncated"


@pytest.mark.parametrize(
    "wire",
    [
        b"1\n",
        b"\n",
        b"1\r\nabc",
        b"1\r\na\n0",
        *[
            size + b"\r\n"
            for size in (
                b"",
                b" 1",
                b"1 ",
                b"+1",
                b"-1",
                b"0x1",
                b"1_0",
                b"g",
                b";a",
                b"1;\xe9",
                b"1;\t",
                b"1;\x7f",
                b"1\r",
            )
        ],
        *[
            b"0\r\n" + line + b"\r\n"
            for line in (b"a", b":x", b"a :x", b"a_b:x", b"a:\r\nA:", b"content-length:9\r\nx")
        ],
    ],
)
def test_malformed(wire):
    assert reason(wire) == "malformed"


@pytest.mark.parametrize(
    "wire",
    [
        b"6\r\n",
        b"3\r\nabc\r\n3\r\n",
        b"f" * 40 + b"\r\n",
        b"z" * 64,
        b"0" * 63 + b"\r\n\r\n",
        b"0\r\na:" + b"x" * 62,
    ],
)
def test_too_large(wire):
    assert reason(wire, 5) == "too-large"


@pytest.mark.parametrize("value", [b"2", b"01", b"", b"one"])
def test_length(value):
    assert reason(b"1\r\na\r\n0\r\nCONTENT-length: " + value + b"\r\n\r\n") == "length"


@pytest.mark.parametrize("kind", [ConnectionResetError, ValueError])
def test_read_fails(kind):
    def read(n):
        raise kind

    with pytest.raises(kind):
        read_upload(read, 5)
