from solution import Router


def table(*patterns):
    router = Router()
    for pattern in patterns:
        router.add("GET", pattern, pattern)
    return router


def test_decoded_once():
    assert table("/f/*p").match("GET", "/f/50%2520/a+b")[1] == {"p": "50%20/a+b"}
    assert table("/f/:p").match("GET", "/f/%2541")[1] == {"p": "%41"}


def test_an_encoded_slash_does_not_split():
    assert table("/a/b", "/:x").match("GET", "/a%2Fb") == ("/:x", {"x": "a/b"})


def test_literals_are_compared_decoded():
    assert table("/:x", "/café").match("GET", "/caf%C3%A9") == ("/café", {})
