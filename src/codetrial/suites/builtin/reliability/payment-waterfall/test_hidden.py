from datetime import date

from solution import apply_payment

TODAY = date(2024, 6, 10)


def bill(name, day, fees=10, **extra):
    return {"id": name, "due": date(2024, 6, day), "fees": fees, "principal": 100, **extra}


def test_overdue_fees_come_first():
    assert apply_payment([bill("A", 9), bill("B", 2)], 125, TODAY) == (
        [("B", "fees", 10), ("A", "fees", 10), ("B", "principal", 100), ("A", "principal", 5)],
        0,
    )


def test_due_today_is_not_overdue():
    assert apply_payment([bill("A", 10), bill("B", 9)], 111, TODAY) == (
        [("B", "fees", 10), ("B", "principal", 100), ("A", "fees", 1)],
        0,
    )


def test_current_invoices_one_at_a_time_and_ties_by_id():
    assert apply_payment([bill("B", 20), bill("A", 20)], 115, TODAY) == (
        [("A", "fees", 10), ("A", "principal", 100), ("B", "fees", 5)],
        0,
    )


def test_reference_is_paid_first_and_once():
    assert apply_payment([bill("A", 1, 0), bill("B", 2)], 500, TODAY, "B") == (
        [("B", "fees", 10), ("B", "principal", 100), ("A", "principal", 100)],
        290,
    )


def test_disputes():
    bills = [bill("A", 1, 0, disputed=True), bill("B", 20, 0, disputed=False)]
    assert apply_payment(bills, 150, TODAY) == ([("B", "principal", 100)], 50)
    assert apply_payment(bills, 150, TODAY, "A") == (
        [("A", "principal", 100), ("B", "principal", 50)],
        0,
    )


def test_unknown_reference():
    assert apply_payment([bill("A", 1)], 4, TODAY, "Z") == ([("A", "fees", 4)], 0)


def test_nothing_to_apply():
    assert apply_payment([], 7, TODAY) == ([], 7)
    assert apply_payment([bill("A", 1)], 0, TODAY) == ([], 0)


def test_invoices_are_unchanged():
    bills = [bill("B", 5), bill("A", 1)]
    apply_payment(bills, 150, TODAY)
    assert bills == [bill("B", 5), bill("A", 1)]
