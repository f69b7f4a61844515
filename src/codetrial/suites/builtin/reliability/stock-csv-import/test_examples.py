import pytest
from solution import StockFileError, import_stock


def test_reports_every_problem(tmp_path):
    (tmp_path / "f").write_text("sku,quantity,note\nA,1,\nA,many,\nB,2\n")
    with pytest.raises(StockFileError) as caught:
        import_stock(str(tmp_path / "f"), None)
    assert caught.value.problems == [(3, "duplicate"), (3, "quantity"), (4, "columns")]
