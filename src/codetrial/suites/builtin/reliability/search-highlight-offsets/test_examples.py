from solution import highlight


def test_after_sharp_s():
    assert highlight("Große Straße in Köln", ["koln"]) == "Große Straße in [Köln]"
