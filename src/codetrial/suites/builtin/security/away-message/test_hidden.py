from types import SimpleNamespace

from solution import away_message


def test_every_placeholder_and_none():
    me, sender = SimpleNamespace(name="Ann", city="Oslo"), SimpleNamespace(name="Bo", city="Rome")
    assert away_message("{me.name}{me.name} {sender.city}", me, sender) == "AnnAnn Rome"
    assert away_message("Back soon", me, sender) == "Back soon"
