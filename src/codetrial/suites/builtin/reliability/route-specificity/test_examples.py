from solution import Router


def test_earlier_literal_wins():
    router = Router()
    router.add("GET", "/:user/:tab/edit", "profile")
    router.add("GET", "/files/*path", "file")
    assert router.match("GET", "/files/a/edit") == ("file", {"path": "a/edit"})
