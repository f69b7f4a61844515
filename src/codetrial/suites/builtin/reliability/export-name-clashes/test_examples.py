from solution import unique_names


def test_repeated_title():
    assert unique_names(["Sales", "Costs", "sales"]) == ["Sales", "Costs", "sales (2)"]
