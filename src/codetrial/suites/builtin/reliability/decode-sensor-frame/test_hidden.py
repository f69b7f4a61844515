import pytest
from solution import FrameError, decode_frame

DEVICE = b"\x01\x01A"


def frame(body):
    return b"SN" + bytes([len(body)]) + body + bytes([sum(body) & 255])


@pytest.mark.parametrize("kind", [bytes, bytearray])
def test_all_fields(kind):
    data = frame(b"\x03\x01\x64\x80\x01\x01\x02\x02\xff\x83\x01\x02\xc3\xa9\xff\x00\x80\x00")
    assert decode_frame(kind(data)) == {"device": "é", "celsius": -12.5, "battery": 100}


def test_zeros():
    assert decode_frame(frame(DEVICE + b"\x02\x02\0\0\x03\x01\0")) == {
        "device": "A",
        "celsius": 0,
        "battery": 0,
    }


@pytest.mark.parametrize("data", [None, "SN", [83, 78, 0, 0], 4])
def test_wrong_type(data):
    with pytest.raises(TypeError):
        decode_frame(data)


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "truncated"),
        (b"XX\0", "truncated"),
        (b"SX\x09\0", "magic"),
        (frame(DEVICE)[:-1], "truncated"),
        (frame(DEVICE) + b"\0", "trailing"),
        (b"SN\x01\x09\x08", "checksum"),
        (frame(b""), "incomplete"),
        (frame(b"\x03\x01\x05"), "incomplete"),
        (frame(DEVICE + b"\x09"), "overrun"),
        (frame(b"\x01\x02A"), "overrun"),
        (frame(DEVICE + b"\x90\x01"), "overrun"),
        (frame(b"\x7f\0"), "tag"),
        (frame(b"\0\0"), "tag"),
        (frame(b"\x04\0\x01"), "tag"),
        (frame(DEVICE + b"\x01\0"), "duplicate"),
        (frame(b"\x03\x01\0" * 2), "duplicate"),
        (frame(b"\x01\0"), "value"),
        (frame(b"\x01\x01\xff"), "value"),
        (frame(b"\x02\x01\x01"), "value"),
        (frame(b"\x02\x03abc"), "value"),
        (frame(b"\x03\x01\x65"), "value"),
        (frame(b"\x03\0"), "value"),
        (frame(b"\x03\x02\0\0\x09"), "value"),
    ],
)
def test_rejected(data, reason):
    with pytest.raises(FrameError) as caught:
        decode_frame(data)
    assert caught.value.reason == reason
    assert isinstance(caught.value, ValueError)
