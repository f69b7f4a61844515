import pytest
from solution import FrameError, decode_frame


def test_device_only():
    assert decode_frame(b"SN\x03\x01\x01A\x43") == {"device": "A"}


def test_bad_checksum():
    with pytest.raises(FrameError) as caught:
        decode_frame(b"SN\x03\x01\x01A\x00")
    assert caught.value.reason == "checksum"
