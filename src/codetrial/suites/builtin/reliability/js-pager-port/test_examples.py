from solution import page_of


def test_second_page():
    assert page_of(["a", "b", "c", "d"], {"page": "2"}) == {
        "page": 2,
        "items": ["d"],
        "percent": 100,
    }
