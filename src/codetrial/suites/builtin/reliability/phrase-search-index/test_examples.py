from solution import Index


def test_phrase():
    index = Index()
    index.put("a", "Reset the router, then reset the modem")
    assert index.search("the router") == [("a", 1)]
