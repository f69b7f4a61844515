from solution import to_rows


def test_order_with_two_lines():
    assert to_rows({"id": 7, "lines": [{"sku": "a"}, {"sku": "b"}]}) == [
        {"id": 7, "lines.sku": "a"},
        {"id": 7, "lines.sku": "b"},
    ]
