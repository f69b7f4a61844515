import pytest
from solution import send_credit


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(("to", "amount"), [("bo", "-5"), ("bo", " -5"), ("ann", "5")])
def test_a_sender_never_gains(to, amount):
    balances = {"ann": 9, "bo": 50}
    after = attempt(send_credit, balances, "ann", {"to": to, "amount": amount}) or balances
    assert after["ann"] <= 9
