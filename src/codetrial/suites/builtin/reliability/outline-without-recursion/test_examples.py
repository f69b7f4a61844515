from solution import outline


def test_small_document():
    tree = {"book": ["one", "two"], "one": ["intro"]}
    assert outline("book", lambda name: tree.get(name, [])) == [
        ("book", 0, 4),
        ("one", 1, 2),
        ("intro", 2, 1),
        ("two", 1, 1),
    ]
