import email

import pytest
from solution import contact_mail


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_no_field_can_add_a_recipient(end):
    extra = f"{end}Bcc: marker@c.example"
    for fields in (("a@a.example" + extra, "Hi", "x"), ("a@a.example", "Hi" + extra, "x")):
        assert "Bcc" not in email.message_from_string(attempt(contact_mail, *fields) or "")
