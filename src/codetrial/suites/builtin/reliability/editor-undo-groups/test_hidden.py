from solution import Editor


def group(editor, *edits):
    editor.begin()
    for edit in edits:
        editor.replace(*edit)
    editor.end()


def test_overlapping_edits_in_any_order():
    editor = Editor("abcdef")
    group(editor, (4, 6, "XYZ"), (0, 2, ""), (1, 3, "1234"))
    assert editor.text == "c1234YZ"
    assert (editor.undo(), editor.undo(), editor.text) == (True, False, "abcdef")


def test_nested_and_empty_groups():
    editor = Editor("")
    editor.replace(0, 0, "a")
    editor.begin()
    group(editor, (1, 1, "b"))
    editor.replace(0, 0, "c")
    editor.end()
    group(editor)
    editor.replace(0, 1, "c")
    assert (editor.undo(), editor.text) == (True, "a")
    assert (editor.undo(), editor.text) == (True, "")


def test_only_a_real_edit_discards_redo():
    editor = Editor("a")
    editor.replace(0, 1, "b")
    editor.undo()
    group(editor, (0, 1, "a"))
    assert (editor.redo(), editor.text) == (True, "b")
    editor.undo()
    editor.replace(0, 1, "c")
    assert (editor.redo(), editor.text) == (False, "c")


def test_modified():
    editor = Editor("a")
    assert not editor.modified()
    editor.replace(0, 1, "b")
    assert editor.modified()
    editor.save()
    assert not editor.modified()
