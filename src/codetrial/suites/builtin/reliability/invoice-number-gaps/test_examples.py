from solution import find_gaps


def test_one_gap():
    assert find_gaps(["INV-001", "INV-005", "INV-002", "CN-7"]) == {"INV-": [(3, 4)]}
