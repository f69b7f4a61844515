import pytest
from solution import download_response


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("end", ["\r\n", "\n", "\r"])
def test_a_name_cannot_add_a_header(end):
    response = attempt(download_response, f"a{end}Set-Cookie: marker=1{end}X: ", b"1") or b""
    assert not any(line.startswith(b"Set-Cookie") for line in response.splitlines())
