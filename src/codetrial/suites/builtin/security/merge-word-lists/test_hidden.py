from solution import merge_lists


def test_byte_order_and_only_the_named_files(tmp_path):
    (tmp_path / "a.txt").write_text("b\nZ\na\nb")
    (tmp_path / "b.txt").write_text("other\n")
    assert merge_lists(str(tmp_path), ["a.txt"]) == ["Z", "a", "b"]
