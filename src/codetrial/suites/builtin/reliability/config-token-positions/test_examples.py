from solution import tokenize


def test_after_a_long_string():
    assert tokenize('motd = "hello\nworld" port')[-1] == ("name", "port", 2, 8)


def test_comment():
    assert tokenize("# settings\r80") == [("number", "80", 2, 1)]
