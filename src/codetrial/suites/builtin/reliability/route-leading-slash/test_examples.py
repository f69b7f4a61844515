from solution import add_leading_slash


def test_paths():
    assert add_leading_slash("/home") == "/home"
    assert add_leading_slash("home") == "/home"
