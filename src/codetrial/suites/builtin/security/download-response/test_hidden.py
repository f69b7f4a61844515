import pytest
from solution import download_response


@pytest.mark.parametrize("body", [b"", b"\xff\r\n\r\n\x00"])
def test_any_body(body):
    head, _, rest = download_response("q1-2024.bin", body).partition(b"\r\n\r\n")
    assert rest == body
    assert head.decode().split("\r\n")[1:] == [
        f"Content-Length: {len(body)}",
        'Content-Disposition: attachment; filename="q1-2024.bin"',
    ]
