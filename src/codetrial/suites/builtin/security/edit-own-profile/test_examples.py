from solution import apply_edit

ACCOUNT = {"id": 4, "name": "Ann", "bio": "", "city": "Oslo", "role": "member", "credit": 0}


def test_new_city():
    assert apply_edit(dict(ACCOUNT), {"city": "Rome"}) == ACCOUNT | {"city": "Rome"}
