import io

import pytest
from solution import UploadError, read_upload


def test_two_chunks():
    stream = io.BytesIO(b"2\r\nab\r\n1;note\r\nc\r\n0\r\nX-Id: 7\r\n\r\n")
    assert read_upload(lambda n: stream.read(n), 100) == (b"abc", {"x-id": "7"})


def test_closed_early():
    stream = io.BytesIO(b"5\r\nab")
    with pytest.raises(UploadError) as caught:
        read_upload(lambda n: stream.read(n), 100)
    assert caught.value.reason == "truncated"
