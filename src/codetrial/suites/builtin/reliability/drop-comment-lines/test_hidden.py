from solution import drop_comments


def test_no_lines():
    assert drop_comments([]) == []


def test_adjacent_comments():
    assert drop_comments(["b", "#", "## x", "a", "b"]) == ["b", "a", "b"]


def test_other_lines_stay_as_they_are():
    assert drop_comments(["", "colour=#fff", "a \n"]) == ["", "colour=#fff", "a \n"]
