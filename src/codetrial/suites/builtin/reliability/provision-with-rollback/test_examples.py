import pytest
from solution import ProvisionError, provision


def test_passes_results():
    steps = [
        {"name": "net", "create": lambda: "n1"},
        {"name": "vm", "create": lambda net: f"vm-in-{net}", "needs": ["net"]},
    ]
    assert provision(steps) == {"net": "n1", "vm": "vm-in-n1"}


def test_rolls_back():
    removed = []
    with pytest.raises(ProvisionError) as caught:
        provision(
            [
                {"name": "net", "create": lambda: "n1", "destroy": removed.append},
                {"name": "vm", "create": lambda: 1 / 0},
            ]
        )
    assert (caught.value.step, caught.value.left, removed) == ("vm", [], ["n1"])
