from solution import cache_key


def test_default_prefix():
    assert cache_key("Guest") == "user:guest"


def test_given_prefix():
    assert cache_key("OPS", "team") == "team:ops"
    assert cache_key("x1", prefix="job") == "job:x1"
