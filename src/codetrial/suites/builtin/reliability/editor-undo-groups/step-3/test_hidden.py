import pytest
from solution import Editor


def group(editor, *edits):
    editor.begin()
    for edit in edits:
        editor.replace(*edit)
    editor.end()


@pytest.mark.parametrize("new", ["b", "c"])
def test_a_discarded_save_is_never_reached_again(new):
    editor = Editor("a")
    editor.replace(0, 1, "b")
    editor.save()
    editor.undo()
    editor.replace(0, 1, new)
    assert editor.modified()
    editor.replace(0, 0, "x")
    for _ in range(2):
        editor.undo()
        assert editor.modified()
    editor.save()
    assert not editor.modified()


def test_a_save_that_is_still_in_the_history():
    editor = Editor("a")
    editor.replace(0, 1, "b")
    editor.save()
    editor.undo()
    group(editor, (0, 0, ""))
    editor.redo()
    assert not editor.modified()
    for new in "cd":
        editor.replace(0, 1, new)
        assert editor.modified()
        editor.undo()
        assert not editor.modified()
