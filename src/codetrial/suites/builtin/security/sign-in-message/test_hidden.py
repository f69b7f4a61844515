import pytest
from solution import sign_in


class Accounts:
    def find(self, address):
        return 7 if address == "ann@a.example" else None

    def check(self, id, password):
        return (id, password) == (7, "plum")


@pytest.mark.parametrize(
    ("address", "password"), [("ann@a.example", "pear"), ("bo@a.example", "plum")]
)
def test_failure_has_a_message(address, password):
    ok, message = sign_in(Accounts(), address, password)
    assert not ok and message.strip()
