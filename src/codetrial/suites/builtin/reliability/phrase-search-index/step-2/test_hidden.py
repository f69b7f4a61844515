from solution import Index


def test_old_text_is_forgotten():
    index = Index()
    index.put("a", "one two three")
    index.put("b", "one two")
    index.put("a", "two four")
    assert index.search("one two") == [("b", 1)]
    assert index.search("three") == []
    assert index.search("two") == [("a", 1), ("b", 1)]
    index.put("a", "")
    assert index.search("two") == [("b", 1)]
    index.put("a", "three")
    assert index.search("three") == [("a", 1)]
