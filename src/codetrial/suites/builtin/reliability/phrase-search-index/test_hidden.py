from solution import Index


def test_counts_and_order():
    index = Index()
    for doc_id, text in [
        ("c", "red hat"),
        ("d", "Red hat, RED-hat"),
        ("a", "red red hat"),
        ("b", "hat red big hat"),
    ]:
        index.put(doc_id, text)
    assert index.search("red hat!") == [("d", 2), ("a", 1), ("c", 1)]
    assert index.search("red") == [("a", 2), ("d", 2), ("b", 1), ("c", 1)]
    assert index.search("red big hat") == [("b", 1)]
    assert index.search("red cap") == index.search("cap") == index.search(" ?") == []


def test_repeated_words():
    index = Index()
    index.put("a", "no no no yes no")
    assert index.search("no no") == [("a", 2)]
    assert index.search("no yes no") == [("a", 1)]
    assert index.search("no no no no") == []
