from solution import utf8_size


def test_accented_word():
    assert utf8_size("café") == 5
