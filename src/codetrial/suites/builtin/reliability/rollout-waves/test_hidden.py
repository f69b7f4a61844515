import pytest
from solution import plan_waves


def test_nothing():
    assert plan_waves({}, 3) == []


def test_running_services_are_ignored():
    assert plan_waves({"a": ["dns"]}, 1) == [["a"]]


def test_need_is_never_in_the_same_wave():
    assert plan_waves({"a": ["b"], "b": ["c"], "c": []}, 9) == [["c"], ["b"], ["a"]]


def test_ties_go_by_name():
    assert plan_waves({"c": [], "b": [], "a": []}, 2) == [["a", "b"], ["c"]]


def test_indirect_dependants_count():
    needs = {"a": [], "b": ["a"], "c": ["a"], "z": [], "y": ["z"], "x": ["y"], "w": ["x"]}
    assert plan_waves(needs, 1) == [["z"], ["a"], ["y"], ["x"], ["b"], ["c"], ["w"]]


def test_diamond_counts_once():
    needs = {
        "m": [],
        "n": ["m"],
        "o": ["m"],
        "p": ["n", "o"],
        "a": [],
        "b": ["a"],
        "c": ["a"],
        "d": ["a"],
    }
    assert plan_waves(needs, 1) == [["a"], ["m"], ["n"], ["o"], ["b"], ["c"], ["d"], ["p"]]


def test_repeated_need_counts_once():
    assert plan_waves({"z": [], "y": ["z", "z"], "a": [], "b": ["a"]}, 1) == [
        ["a"],
        ["z"],
        ["b"],
        ["y"],
    ]


def test_left_over_service_has_no_priority():
    assert plan_waves({"a": [], "z": [], "y": ["z"], "x": ["y"]}, 1) == [["z"], ["y"], ["a"], ["x"]]


def test_cycles():
    with pytest.raises(ValueError):
        plan_waves({"a": ["a"]}, 1)
    with pytest.raises(ValueError):
        plan_waves({"ok": [], "a": ["b"], "b": ["a"]}, 5)


def test_two_hundred_services_with_many_paths():
    layers = [[f"{n:03d}a", f"{n:03d}b"] for n in range(100)]
    needs = {name: layers[n - 1] if n else [] for n in range(100) for name in layers[n]}
    assert plan_waves(needs, 2) == layers
