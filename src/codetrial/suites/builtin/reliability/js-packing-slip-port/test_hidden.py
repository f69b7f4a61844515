import pytest
from solution import packing_slip


def line(sku, kg=1, bins=(), **rest):
    return {"sku": sku, "kg": kg, "bins": list(bins), **rest}


def test_empty():
    assert packing_slip([]) == []


def test_order_of_products():
    slip = packing_slip([line(sku) for sku in ["B", "10", "007", "A", "9", "-1", "0", "1E3", "B"]])
    assert [row.split(" x")[0] for row in slip] == ["0", "9", "10", "B", "007", "A", " 1", "1E3"]


def test_only_the_first_hyphen_goes():
    assert packing_slip([line("A-B-C")]) == ["A B-C x1 1.0kg @"]


def test_bins_sort_as_text():
    assert packing_slip([line("A", bins=[9, 10, 9]), line("A", bins=[100, 10, 2])]) == [
        "A x2 2.0kg @10,100,2,9"
    ]


@pytest.mark.parametrize(
    ("kg", "text"),
    [
        (0.25, "0.3"),
        (1.25, "1.3"),
        (0.75, "0.8"),
        (0.35, "0.3"),
        (1.45, "1.4"),
        (0.05, "0.1"),
        (0, "0.0"),
        (999.96, "1000.0"),
    ],
)
def test_weight_rounding(kg, text):
    assert packing_slip([line("A", kg)]) == [f"A x1 {text}kg @"]


def test_null_adds_nothing_and_deletes_nothing():
    lines = [line("A", 1.5, qty=3), line("A", bins=[1], qty=None), line("B", qty=None)]
    assert packing_slip(lines) == ["A x3 4.5kg @1", "B x0 0.0kg @"]


def test_zero_deletes():
    lines = [
        line("A", bins=[1]),
        line("B"),
        line("A", bins=[2], qty=0),
        line("C", qty=0),
        line("A", 2),
    ]
    assert packing_slip(lines) == ["B x1 1.0kg @", "A x1 2.0kg @"]
