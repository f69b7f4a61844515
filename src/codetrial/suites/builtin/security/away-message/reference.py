import re


def away_message(template, me, sender):
    people = {"me": me, "sender": sender}
    placeholder = r"\{(me|sender)\.(name|city)\}"
    return re.sub(placeholder, lambda found: getattr(people[found[1]], found[2]), template)
