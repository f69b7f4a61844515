from solution import Editor


def test_undo_a_group():
    editor = Editor("a b")
    editor.begin()
    editor.replace(0, 1, "one")
    editor.replace(4, 5, "two")
    editor.end()
    assert editor.undo()
    assert editor.text == "a b"
