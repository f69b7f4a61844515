from solution import BlockReader


def test_two_chunks():
    reader = BlockReader()
    assert reader.feed("Id: 1\nTo") == []
    assert reader.feed(": ops\n\nid: 2") == [{"id": "1", "to": "ops"}]
    assert reader.close() == [{"id": "2"}]
