from solution import drop_comments


def test_drops_a_comment():
    assert drop_comments(["# note", "a=1"]) == ["a=1"]
