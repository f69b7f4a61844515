from solution import sign_in


class Accounts:
    def find(self, address):
        return 7 if address == "ann@a.example" else None

    def check(self, id, password):
        return (id, password) == (7, "plum")


def test_welcome():
    assert sign_in(Accounts(), "ann@a.example", "plum") == (True, "Welcome")
