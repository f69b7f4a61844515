def away_message(template, me, sender):
    return template.format(me=me, sender=sender)
