from solution import removal_plan


def graph(**depends):
    return {name: list(others) for name, others in depends.items()}


def test_nothing_installed():
    assert removal_plan({}, ["a"]) == []


def test_unknown_names():
    assert removal_plan(graph(a="x", b="x"), ["x", "b", "b"]) == [["a"]]


def test_kept_through_a_cycle():
    assert removal_plan(graph(a="b", b="c", c="bd", d="", e="c"), ["a"]) == [["e"]]


def test_self_dependency_and_repeats():
    assert removal_plan(graph(a="a", b="aab"), []) == [["b"], ["a"]]


def test_newly_free_batch_competes_at_once():
    assert removal_plan(graph(z="", b="a", a="", c=""), []) == [["b"], ["a"], ["c"], ["z"]]


def test_cycle_is_ranked_by_its_first_name():
    assert removal_plan(graph(m="", z="a", a="z"), []) == [["a", "z"], ["m"]]


def test_linked_cycles_stay_apart():
    assert removal_plan(graph(a="b", b="a", m="b", x="y", y="xm"), []) == [
        ["x", "y"],
        ["m"],
        ["a", "b"],
    ]


def test_cycles_that_share_a_package():
    assert removal_plan(graph(a="b", b="ac", c="d", d="b", e="d"), []) == [
        ["e"],
        ["a", "b", "c", "d"],
    ]


def test_diamond_is_not_a_cycle():
    assert removal_plan(graph(a="", b="a", c="ab", d="bc"), []) == [["d"], ["c"], ["b"], ["a"]]
    assert removal_plan(graph(d="cb", c="ba", b="a", a=""), []) == [["d"], ["c"], ["b"], ["a"]]


def test_arguments_are_unchanged():
    depends, keep = graph(a="xb", b="", c="ba"), ["b"]
    removal_plan(depends, keep)
    assert (depends, keep) == (graph(a="xb", b="", c="ba"), ["b"])


def test_long_chain():
    names = [f"p{n:05d}" for n in range(30_000)]
    depends = {name: names[n + 1 : n + 2] for n, name in enumerate(names)}
    assert removal_plan(depends, [names[25_000]]) == [[name] for name in names[:25_000]]


def test_long_cycle():
    names = [f"p{n:05d}" for n in range(5_000)]
    assert removal_plan({name: [names[n - 1]] for n, name in enumerate(names)}, []) == [names]
