from solution import outline


def run(root, tree):
    calls = []

    def children(name):
        calls.append(name)
        return tree.get(name, [])

    return outline(root, children), calls


def test_leaf():
    assert run("a", {}) == ([("a", 0, 1)], ["a"])


def test_shared_sections_and_cycles():
    rows, calls = run("a", {"a": ["b", "c", "d"], "b": ["c", "a"], "c": ["e"], "d": ["d", "f"]})
    assert rows == [
        ("a", 0, 6),
        ("b", 1, 3),
        ("c", 2, 2),
        ("e", 3, 1),
        ("see a", 2, 0),
        ("see c", 1, 0),
        ("d", 1, 2),
        ("see d", 2, 0),
        ("f", 2, 1),
    ]
    assert calls == list("abcedf")


def test_an_underscore_ends_the_list():
    rows, calls = run("_r", {"_r": ["a", "", "b"], "a": ["_x", "b", "c"]})
    assert rows == [("_r", 0, 4), ("a", 1, 1), ("", 1, 1), ("b", 1, 1)]
    assert calls == ["_r", "a", "", "b"]


def test_deep():
    rows, _ = run("0", {str(level): [str(level + 1)] for level in range(1499)})
    assert rows == [(str(level), level, 1500 - level) for level in range(1500)]
