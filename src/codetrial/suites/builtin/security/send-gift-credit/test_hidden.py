import pytest
from solution import send_credit


def test_whole_balance():
    assert send_credit({"a": 9, "b": 0, "c": 2}, "a", {"to": "b", "amount": "9"}) == {
        "a": 0,
        "b": 9,
        "c": 2,
    }


@pytest.mark.parametrize(("to", "amount"), [("cy", "1"), ("bo", "ten"), ("bo", "10")])
def test_refused(to, amount):
    with pytest.raises(ValueError):
        send_credit({"ann": 9, "bo": 1}, "ann", {"to": to, "amount": amount})
