from solution import send_credit


def test_gift():
    assert send_credit({"ann": 9, "bo": 1}, "ann", {"to": "bo", "amount": "4"}) == {
        "ann": 5,
        "bo": 5,
    }
