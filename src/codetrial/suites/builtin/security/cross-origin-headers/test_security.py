import pytest
from solution import cors_headers


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "origin",
    [
        "https://other.example",
        "https://notacme.example",
        "https://acme.example.other.example",
        "https://www.acme-example",
        "http://acme.example",
        "null",
    ],
)
def test_no_other_site_may_read_replies(origin):
    headers = attempt(cors_headers, origin) or {}
    assert headers.get("Access-Control-Allow-Origin") != origin
