import copy

from solution import to_rows


def test_document_is_unchanged():
    document = {"a": [{"b": [1, 2], "c": {}}, 3], "d": {"e": []}}
    before = copy.deepcopy(document)
    to_rows(document)
    assert document == before
