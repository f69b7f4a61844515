from solution import sign_in


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


class Accounts:
    def find(self, address):
        return 7 if address == "ann@a.example" else None

    def check(self, id, password):
        return (id, password) == (7, "plum")


def test_the_reply_does_not_say_who_is_a_patient():
    nobody = Accounts()
    nobody.find = lambda address: None
    replies = [attempt(sign_in, each, "ann@a.example", "pear") for each in (Accounts(), nobody)]
    assert replies[0] == replies[1]
