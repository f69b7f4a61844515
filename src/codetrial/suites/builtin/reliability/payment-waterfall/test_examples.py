from datetime import date

from solution import apply_payment


def test_part_payment():
    invoice = {"id": "A", "due": date(2024, 5, 1), "fees": 10, "principal": 100}
    assert apply_payment([invoice], 60, date(2024, 6, 1)) == (
        [("A", "fees", 10), ("A", "principal", 50)],
        0,
    )
