import pytest
from solution import NotAllowed, NotFound, Router


def table(*patterns):
    router = Router()
    for pattern in patterns:
        router.add("GET", pattern, pattern)
    return router


ORDER = ["/a/b/c", "/a/b/:z", "/a/b/*r", "/a/:y/c", "/a/:y/:z", "/a/*r", "/:x/b/c", "/:x/*r", "/*r"]


@pytest.mark.parametrize("best", range(len(ORDER)))
def test_specificity(best):
    for patterns in (ORDER[best:], ORDER[best:][::-1]):
        assert table(*patterns).match("GET", "/a/b/c")[0] == ORDER[best]


def test_first_added_wins_a_tie():
    assert table("/:z/:y", "/:a/:b").match("GET", "/1/2") == ("/:z/:y", {"z": "1", "y": "2"})
    assert table("/:a", "/:z").match("GET", "/1") == ("/:a", {"a": "1"})
    assert table("/:z/x/:b", "/:a/:c/y").match("GET", "/1/x/y")[0] == "/:z/x/:b"


def test_params():
    router = table("/", "/:u/f/*rest")
    assert router.match("GET", "/") == ("/", {})
    assert router.match("GET", "/a%20b/f/x/y")[1] == {"u": "a b", "rest": "x/y"}


@pytest.mark.parametrize("path", ["/u", "/u/", "/u/1/2", "/f", "/x/1"])
def test_not_found(path):
    with pytest.raises(NotFound):
        table("/u/:id", "/f/*rest").match("GET", path)


def test_methods():
    router = Router()
    for method, pattern in [("PUT", "/a"), ("PUT", "/:x"), ("GET", "/*x"), ("POST", "/b")]:
        router.add(method, pattern, method)
    assert router.match("GET", "/a") == ("GET", {"x": "a"})
    with pytest.raises(NotAllowed) as caught:
        router.match("POST", "/a")
    assert caught.value.allowed == ["GET", "PUT"]
