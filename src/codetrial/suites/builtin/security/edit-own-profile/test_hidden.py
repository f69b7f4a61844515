import pytest
from solution import apply_edit

ACCOUNT = {"id": 4, "name": "Ann", "bio": "", "city": "Oslo", "role": "member", "credit": 0}


@pytest.mark.parametrize("body", [{}, {"name": "Anna", "bio": "Hi", "city": ""}])
def test_the_given_account_is_unchanged(body):
    account = dict(ACCOUNT)
    assert apply_edit(account, body) == ACCOUNT | body
    assert account == ACCOUNT
