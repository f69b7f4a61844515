import pytest
from solution import Routes


def table(*rows):
    routes = Routes()
    for row in rows:
        routes.add(*row.split())
    return routes


def test_resolve_is_unchanged():
    routes = table("home /", "a /p/<x>", "b /p/<int:n>", "f /f.d/<path:p>")
    assert routes.resolve("/p/07//") == ("b", {"n": 7})
    assert routes.resolve("/p/a%2Fb") == ("a", {"x": "a/b"})
    assert routes.resolve("/f.d/a/b") == ("f", {"p": "a/b"})
    assert routes.resolve("") == ("home", {})
    assert routes.resolve("/fxd/a") is None


def test_encoding():
    params = {"z": 0, "u": "a/b é", "p": "x y/%41?", "a&": ""}
    assert (
        table("f /<u>/<path:p>").url_for("f", params) == "/a%2Fb%20%C3%A9/x%20y/%2541%3F?a%26=&z=0"
    )
    assert params == {"z": 0, "u": "a/b é", "p": "x y/%41?", "a&": ""}


@pytest.mark.parametrize(
    ("params", "expected"),
    [
        ({}, "/all"),
        ({"n": 0}, "/page/0"),
        ({"n": -1}, "/all?n=-1"),
        ({"n": "2"}, "/all?n=2"),
        ({"t": "x", "n": 2}, "/tag/x/2"),
        ({"t": "x"}, "/all?t=x"),
        ({"t": "", "n": 2}, "/page/2?t="),
        ({"t": 5, "n": 2}, "/page/2?t=5"),
    ],
)
def test_choice(params, expected):
    routes = table("list /all", "list /page/<int:n>", "list /p/<int:n>", "list /tag/<t>/<int:n>")
    assert routes.url_for("list", params) == expected


def test_a_shadowed_path_is_not_usable():
    routes = table("user /u/<id>", "user /users/<id>", "signup /u/new")
    assert routes.url_for("user", {"id": "old"}) == "/u/old"
    assert routes.url_for("user", {"id": "new"}) == "/users/new"


@pytest.mark.parametrize(
    ("pattern", "params"),
    [
        ("/<a>", {}),
        ("/f/<path:p>", {"p": "dir/"}),
        ("/<a>-<b>", {"a": "x", "b": "y-z"}),
        ("/about/", {}),
    ],
)
def test_no_usable_route(pattern, params):
    for name in ("r", "unknown"):
        with pytest.raises(LookupError):
            table(f"r {pattern}").url_for(name, params)
