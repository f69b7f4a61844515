def contact_mail(reply_to, subject, text):
    ours = "From: site@shop.example\nTo: help@shop.example"
    return f"{ours}\nReply-To: {reply_to}\nSubject: {subject}\n\n{text}\n"
