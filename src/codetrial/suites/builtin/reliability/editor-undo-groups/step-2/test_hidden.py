from solution import Editor


def group(editor, *edits):
    editor.begin()
    for edit in edits:
        editor.replace(*edit)
    editor.end()


def test_back_and_forth():
    editor = Editor("abcdef")
    group(editor, (4, 6, "XYZ"), (0, 2, ""), (1, 3, "1234"))
    editor.replace(0, 0, ">")
    for _ in range(2):
        assert (editor.undo(), editor.undo(), editor.text) == (True, True, "abcdef")
        assert (editor.redo(), editor.text) == (True, "c1234YZ")
        assert (editor.redo(), editor.redo(), editor.text) == (True, False, ">c1234YZ")
