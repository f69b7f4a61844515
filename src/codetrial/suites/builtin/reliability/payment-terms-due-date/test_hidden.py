from datetime import date

from solution import due_date


def test_net_ignores_the_billing_month():
    assert due_date(date(2024, 3, 26), "NET 10") == date(2024, 4, 5)
    assert due_date(date(2024, 3, 26), "NET 0") == date(2024, 3, 26)


def test_cut_off():
    assert due_date(date(2024, 1, 25), "EOM 0") == date(2024, 1, 31)
    assert due_date(date(2024, 1, 26), "EOM 0") == date(2024, 2, 29)
    assert due_date(date(2024, 1, 31), "EOM 5") == date(2024, 3, 5)


def test_prox_in_a_short_month():
    assert due_date(date(2024, 1, 10), "PROX 31") == date(2024, 2, 29)
    assert due_date(date(2023, 1, 10), "PROX 30") == date(2023, 2, 28)


def test_across_the_year():
    assert due_date(date(2024, 11, 26), "PROX 10") == date(2025, 1, 10)
    assert due_date(date(2024, 12, 27), "PROX 3") == date(2025, 2, 3)


def test_weekend_and_holidays_move_forward():
    assert due_date(date(2024, 6, 3), "NET 6") == date(2024, 6, 10)
    assert due_date(date(2024, 6, 3), "NET 4", [date(2024, 6, 7), date(2024, 6, 10)]) == date(
        2024, 6, 11
    )


def test_moves_back_at_the_end_of_a_month():
    assert due_date(date(2024, 3, 1), "EOM 0") == date(2024, 3, 29)
    assert due_date(date(2024, 3, 1), "EOM 0", {date(2024, 3, 29)}) == date(2024, 3, 28)
    assert due_date(date(2024, 8, 31), "NET 0") == date(2024, 8, 30)


def test_holiday_pushes_over_the_end_of_a_month():
    assert due_date(date(2024, 8, 1), "PROX 28") == date(2024, 9, 30)
    assert due_date(date(2024, 8, 1), "PROX 28", {date(2024, 9, 30)}) == date(2024, 9, 27)
