from solution import fetch_all


def test_two_pages():
    pages = {
        None: {"items": [{"id": "a"}], "next": "p2"},
        "p2": {"items": [{"id": "b"}], "next": None},
    }
    assert fetch_all(lambda cursor: pages[cursor]) == [{"id": "a"}, {"id": "b"}]
