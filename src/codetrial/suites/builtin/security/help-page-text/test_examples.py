from solution import help_page


def test_page(tmp_path):
    (tmp_path / "start.txt").write_text("Welcome")
    assert help_page(str(tmp_path), "start.txt") == "Welcome"
