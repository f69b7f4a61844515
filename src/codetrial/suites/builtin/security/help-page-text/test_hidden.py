from solution import help_page


def test_page_in_a_subfolder(tmp_path):
    (tmp_path / "billing").mkdir()
    (tmp_path / "billing/refunds.txt").write_text("Café", encoding="utf-8")
    assert help_page(str(tmp_path), "billing/refunds.txt") == "Café"


def test_missing_page(tmp_path):
    assert help_page(str(tmp_path), "gone.txt") is None
