import pytest
from solution import unique_barcodes


def test_empty():
    assert unique_barcodes([]) == ([], [])


def test_blank_cells_keep_their_indexes():
    assert unique_barcodes(["", " \t", "- -", "n/a", "n/a"]) == ([], [3, 4])


def test_one_product_at_every_length():
    assert unique_barcodes(["36000291452", "036000291452", "0036000291452", "00036000291452"]) == (
        ["00036000291452"],
        [],
    )


def test_order_of_first_appearance():
    assert unique_barcodes(["9638-5074\n", "\u00a000000017", "96385074"]) == (
        ["00000096385074", "00000000000017"],
        [],
    )


@pytest.mark.parametrize("length", [2, 7, 9, 10, 15, 5000])
def test_other_lengths(length):
    assert unique_barcodes(["17".zfill(length)]) == ([], [0])


@pytest.mark.parametrize(
    "cell",
    [
        "00000000",
        "00000071",
        "00000012",
        "0000001\u0667",
        "0000001\uff17",
        "0000002\u2074",
        "+0000017",
        "0000_017",
        "0000\t0017",
        "0000\u20130017",
    ],
)
def test_invalid(cell):
    assert unique_barcodes([cell]) == ([], [0])


def test_many_cells():
    # Each pair of equal digits weighs four times the digit.
    doubled = str.maketrans({digit: digit * 2 for digit in "0123456789"})
    bodies = [f"{n:06d}" for n in range(1, 100_001)]
    cells = [f"0{body.translate(doubled)}{-4 * sum(map(int, body)) % 10}" for body in bodies]
    assert unique_barcodes(cells) == (cells, [])
