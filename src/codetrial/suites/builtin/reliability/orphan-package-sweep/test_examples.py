from solution import removal_plan


def test_users_go_before_what_they_use():
    depends = {"app": ["libc"], "libc": [], "viewer": ["codec", "libc"], "codec": []}
    assert removal_plan(depends, ["app"]) == [["viewer"], ["codec"]]


def test_cycle():
    assert removal_plan({"b": ["a"], "a": ["b"]}, []) == [["a", "b"]]
