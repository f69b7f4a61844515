from solution import Folders


def test_move_up():
    tree = Folders()
    tree.add("docs", "root", 1)
    tree.add("tax", "docs", 10)
    tree.move("tax", "root")
    assert tree.path("tax") == ["root", "tax"]
