import email

from solution import contact_mail


def test_headers():
    message = email.message_from_string(contact_mail("ann@a.example", "Late order", "Hello"))
    assert (message["To"], message["Subject"]) == ("help@shop.example", "Late order")
