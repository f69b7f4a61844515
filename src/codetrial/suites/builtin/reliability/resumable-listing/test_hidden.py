import pytest
from solution import ListingError, fetch_all

A, B = {"id": "a"}, {"id": ""}


def page(cursor, *items):
    return {"items": list(items), "next": cursor}


def failure(fetch, *args):
    with pytest.raises(ListingError) as caught:
        fetch_all(fetch, *args)
    return caught.value.reason, caught.value.items, caught.value.cursor


def test_overlap_empty_page_and_empty_cursor():
    pages = {
        "s": page("", A, A),
        "": page("z"),
        "z": page(None, B, {"id": "a", "v": 2}) | {"total": 2},
    }
    assert fetch_all(lambda cursor: pages[cursor], "s", 3) == [A, B]


@pytest.mark.parametrize(
    "bad",
    [
        None,
        [],
        {"items": [B]},
        {"next": None},
        page(2, B),
        page(False),
        {"items": (), "next": None},
        {"items": None, "next": None},
        page(None, B, "id"),
        page(None, B, {}),
        page(None, B, {"id": 7}),
    ],
)
def test_malformed(bad):
    assert failure(lambda cursor: bad if cursor else page("p2", A)) == ("malformed", [A], "p2")


def test_fetch_fails():
    calls = []

    def fetch(cursor):
        calls.append(cursor)
        if cursor:
            raise KeyError("expired")
        return page("p2", A)

    with pytest.raises(ListingError) as caught:
        fetch_all(fetch)
    assert (caught.value.reason, caught.value.items, caught.value.cursor) == ("fetch", [A], "p2")
    assert isinstance(caught.value.__cause__, KeyError)
    assert calls == [None, "p2"]


def test_first_page_is_malformed():
    assert failure(lambda cursor: "oops") == ("malformed", [], None)


@pytest.mark.parametrize("limit", [2, 9])
def test_loop_to_the_starting_cursor(limit):
    pages = {"s": page("t", A), "t": page("s", B)}
    assert failure(lambda cursor: pages.pop(cursor), "s", limit) == ("loop", [A, B], "s")


def test_limit():
    pages = {None: page("p2", A)}
    assert failure(lambda cursor: pages[cursor], None, 1) == ("limit", [A], "p2")


def test_default_limit():
    assert failure(lambda cursor: page(str(int(cursor or 0) + 1))) == ("limit", [], "100")
