import re
from urllib.parse import urljoin, urlsplit

import pytest
from solution import next_location


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "target",
    [
        "https://other.example/",
        "//other.example",
        "/\\other.example",
        "///other.example",
        "/\t/other.example",
        "http:other.example",
        "https://shop.example.other.example/",
        "https://shop.example@other.example/",
        "https://myshop.example/",
    ],
)
def test_the_visitor_stays_on_our_site(target):
    location = attempt(next_location, {"next": target})
    # Browsers drop tabs, read a backslash as a slash, and any run of leading slashes as two.
    location = re.sub("^//+", "//", (location or "/").replace("\t", "").replace("\\", "/"))
    assert urlsplit(urljoin("https://shop.example/login", location)).hostname == "shop.example"
