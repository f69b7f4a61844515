import email

from solution import contact_mail


def test_addresses_and_body():
    message = email.message_from_string(contact_mail("bo@b.example", "Hi", "Note: one\n\nTwo"))
    assert (message["From"], message["Reply-To"]) == ("site@shop.example", "bo@b.example")
    assert message.get_payload(decode=True).decode().splitlines() == ["Note: one", "", "Two"]
