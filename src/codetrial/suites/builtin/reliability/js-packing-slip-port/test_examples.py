from solution import packing_slip


def test_merged_lines():
    lines = [
        {"sku": "MUG", "qty": 2, "kg": 0.5, "bins": [4]},
        {"sku": "MUG", "kg": 0.5, "bins": [3]},
    ]
    assert packing_slip(lines) == ["MUG x3 1.5kg @3,4"]
