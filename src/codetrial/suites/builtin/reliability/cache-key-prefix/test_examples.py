from solution import cache_key


def test_keys():
    assert cache_key("abc") == "user:abc"
    assert cache_key("abc", "team") == "team:abc"
