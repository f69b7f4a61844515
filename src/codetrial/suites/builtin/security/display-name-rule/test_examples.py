from solution import is_display_name


def test_names():
    assert is_display_name("Ann-Marie Li")
    assert not is_display_name("Ann  Li")
