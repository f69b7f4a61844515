from email.message import EmailMessage


def contact_mail(reply_to, subject, text):
    message = EmailMessage()
    message["From"], message["To"] = "site@shop.example", "help@shop.example"
    message["Reply-To"], message["Subject"] = (" ".join(v.split()) for v in (reply_to, subject))
    message.set_content(text)
    return message.as_string()
