from solution import merge_lists


def test_two_lists(tmp_path):
    (tmp_path / "a.txt").write_text("pear\nfig\n")
    (tmp_path / "b.txt").write_text("fig\napple\n")
    assert merge_lists(str(tmp_path), ["a.txt", "b.txt"]) == ["apple", "fig", "pear"]
