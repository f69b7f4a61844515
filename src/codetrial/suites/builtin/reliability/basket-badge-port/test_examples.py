from solution import badge


def test_badges():
    assert badge(3) == "3"
    assert badge(250) == "99+"
