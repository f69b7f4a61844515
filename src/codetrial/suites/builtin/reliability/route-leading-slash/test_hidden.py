from solution import add_leading_slash


def test_slash_is_added():
    assert add_leading_slash("a/b") == "/a/b"
    assert add_leading_slash("docs/") == "/docs/"
    assert add_leading_slash("") == "/"


def test_unchanged():
    assert add_leading_slash("/a/b") == "/a/b"
    assert add_leading_slash("/docs/") == "/docs/"
    assert add_leading_slash("/") == "/"
