import pytest
from solution import set_param


@pytest.mark.parametrize(
    ("url", "value", "expected"),
    [
        ("/f", 2, "/f?page=2"),
        ("/f?", 0, "/f?page=0"),
        ("/f?page", "", "/f?page="),
        ("/f?t=a&t=b&e=&x=%7e,+%FF", 2, "/f?t=a&t=b&e=&x=%7e,+%FF&page=2"),
        ("/f?a=1&page=1&b=2&page=9", 3, "/f?a=1&page=3&b=2"),
        ("/f?pages=1&Page=1&x=page=1", 3, "/f?pages=1&Page=1&x=page=1&page=3"),
        ("/f?page=a=b&&a=?&", "x y&é/", "/f?page=x+y%26%C3%A9%2F&a=?"),
        ("/f?page=1&page=2#x", None, "/f#x"),
        ("/f?a&page=1", None, "/f?a"),
        ("/f?a", None, "/f?a"),
        ("/f#/tab?page=1", 2, "/f?page=2#/tab?page=1"),
        ("HTTP://Shop.example/f?page=1#", 2, "HTTP://Shop.example/f?page=2#"),
    ],
)
def test_page(url, value, expected):
    assert set_param(url, "page", value) == expected


def test_names_are_compared_decoded():
    assert set_param("?p%5bn%5d=1&a=1&p[n]=2", "p[n]", 3) == "?p%5Bn%5D=3&a=1"
    assert set_param("?a+b=1&a%2Bb=2&a%20b=3", "a b", None) == "?a%2Bb=2"
