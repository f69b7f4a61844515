from types import SimpleNamespace

from solution import away_message


def test_message():
    me, sender = SimpleNamespace(name="Ann", city="Oslo"), SimpleNamespace(name="Bo", city="Rome")
    assert away_message("Hi {sender.name}, I left {me.city}", me, sender) == "Hi Bo, I left Oslo"
