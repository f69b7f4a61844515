import pytest
from solution import compact


def insert(key, **fields):
    return {"op": "insert", "key": key, "fields": fields}


def update(key, **fields):
    return {"op": "update", "key": key, "fields": fields}


def replace(key, **fields):
    return {"op": "replace", "key": key, "fields": fields}


def delete(key):
    return {"op": "delete", "key": key}


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ([], []),
        ([insert("a", x=1), update("a", x=2), delete("a")], []),
        ([insert("a", x=1, y=1), update("a", x=None, y=0, z=None)], [insert("a", y=0)]),
        ([insert("a", x=1), update("a", x=None)], [insert("a")]),
        ([insert("a", x=1), delete("a"), insert("a", y=2)], [insert("a", y=2)]),
        ([update("a", x=1, y=None), update("a", x=None, y="")], [update("a", x=None, y="")]),
        ([update("a"), update("a")], []),
        ([update("a", x=1), delete("a")], [delete("a")]),
        ([delete("a"), insert("a", x=1), delete("a")], [delete("a")]),
        (
            [update("a", z=1), delete("a"), insert("a", x=1), update("a", x=None, y=2)],
            [replace("a", y=2)],
        ),
        ([delete("a"), insert("a", x=1), delete("a"), insert("a")], [replace("a")]),
    ],
)
def test_one_key(changes, expected):
    assert compact(changes) == expected


def test_order_of_deletes():
    assert compact(
        [
            insert("n"),
            delete("a"),
            update("b", x=1),
            delete("c"),
            insert("a"),
            delete("b"),
            delete("a"),
        ]
    ) == [delete("c"), delete("b"), delete("a"), insert("n")]


def test_order_of_the_others():
    changes = [
        insert("a"),
        delete("r"),
        update("u"),
        insert("b"),
        delete("a"),
        insert("a"),
        insert("r"),
        update("b", x=1),
        update("u", x=1),
    ]
    assert compact(changes) == [update("u", x=1), insert("b", x=1), insert("a"), replace("r")]
