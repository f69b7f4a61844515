import copy
import json

import pytest
from solution import diff


def replay(value, operations):
    top = [copy.deepcopy(value)]
    for kind, path, *rest in operations:
        *parents, last = (0, *path)
        holder = top
        for key in parents:
            holder = holder[key]
        if kind == "delete":
            del holder[last]
        elif isinstance(holder, list) and last == len(holder):
            holder.append(rest[0])
        else:
            holder[last] = rest[0]
    return top[0]


@pytest.mark.parametrize(
    ("old", "new", "count"),
    [
        ({"a": [1, {"b": None}]}, {"a": [1, {"b": None}]}, 0),
        (1, True, 1),
        (1, 1.0, 1),
        ("a", "b", 1),
        ({"a": {"b": [0, 1]}}, {"a": {"b": [False, 1]}}, 1),
        ([1, 2, 3, 4], [9], 4),
        ([1], [1, None, [3]], 2),
        ({"a": None}, {"b": None}, 2),
        ({}, {"a": {"b": 1, "c": 2}}, 1),
        ({"a": []}, {"a": {}}, 1),
        ({"a": {"b": 1}}, {"a": [1]}, 1),
        ([[1, 2, 3], [4], [5]], [[]], 5),
        ([{"a": 1, "b": 2}], [{"a": 1}], 1),
        ([1], None, 1),
    ],
)
def test_replay(old, new, count):
    operations = diff(old, new)
    assert json.dumps(replay(old, operations), sort_keys=True) == json.dumps(new, sort_keys=True)
    assert len(operations) == count
