from solution import reorder_report


def test_low_stock():
    moves = [("pen", 8, "in"), ("pen", -3, "out"), ("pen", 90, "audit")]
    assert reorder_report([("pen", 20, 5)], moves, []) == [("pen", 2, 5, 3)]
