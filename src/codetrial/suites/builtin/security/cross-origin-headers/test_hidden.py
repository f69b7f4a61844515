import pytest
from solution import cors_headers


@pytest.mark.parametrize("origin", ["https://shop.acme.example", "https://eu.my-app.acme.example"])
def test_subdomains_with_cookies(origin):
    headers = cors_headers(origin)
    assert headers["Access-Control-Allow-Origin"] == origin
    assert headers["Access-Control-Allow-Credentials"] == "true"


def test_no_origin():
    assert not any(name.startswith("Access-Control") for name in cors_headers(None))
