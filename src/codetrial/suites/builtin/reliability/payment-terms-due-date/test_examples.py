from datetime import date

from solution import due_date


def test_net():
    assert due_date(date(2024, 3, 4), "NET 30") == date(2024, 4, 3)


def test_prox_on_a_saturday():
    assert due_date(date(2024, 5, 10), "PROX 15") == date(2024, 6, 17)
