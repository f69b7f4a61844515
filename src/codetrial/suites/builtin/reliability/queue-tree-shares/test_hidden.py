import copy
import itertools
import random
from collections import Counter
from fractions import Fraction

import pytest
from solution import allocate

BIG = 10**18


def leaf(name, demand=BIG, **extra):
    return {"name": name, "demand": demand, **extra}


def one_at_a_time(queues, slots):
    held = Counter()

    def is_open(q):
        count = held[q["name"]]
        return count < q.get("cap", BIG) and (
            count < q.get("demand", 0) or any(map(is_open, q.get("children", [])))
        )

    def starved(q):
        return is_open(q) and (
            held[q["name"]] < q.get("guarantee", 0) or any(map(starved, q.get("children", [])))
        )

    def rank(q):
        count, weight = held[q["name"]], q.get("weight", 1)
        if starved(q):
            return 1, count
        return (2, Fraction(count + 1, weight)) if weight else (3, count)

    for _ in range(slots):
        siblings = queues
        while choices := list(filter(is_open, siblings)):
            chosen = min(choices, key=rank)
            held[chosen["name"]] += 1
            siblings = chosen.get("children", [])
    return held


def forest(rng, names, depth):
    queues = []
    for _ in range(rng.randint(1, 3)):
        queue = {"name": str(next(names))}
        if depth and rng.random() < 0.6:
            queue["children"] = forest(rng, names, depth - 1)
        else:
            queue["demand"] = rng.randrange(20)
        for key, top in (("weight", 5), ("guarantee", 9), ("cap", 20)):
            if rng.random() < 0.5:
                queue[key] = rng.randrange(top)
        queues.append(queue)
    return queues


@pytest.mark.parametrize("seed", range(4))
def test_small_trees(seed):
    rng = random.Random(seed)
    for _ in range(60):
        names = itertools.count()
        queues, slots = forest(rng, names, 2), rng.randrange(40)
        before, held = copy.deepcopy(queues), one_at_a_time(queues, slots)
        assert allocate(queues, slots) == {str(n): held[str(n)] for n in range(next(names))}
        assert queues == before


def test_nothing_to_give_to():
    assert allocate([], 5) == {}
    assert allocate([{"name": "a", "children": [], "guarantee": 3}], 5) == {"a": 0}


def test_starvation_reaches_up_through_a_cap():
    team = {"name": "t", "weight": 0, "cap": BIG // 4, "children": [leaf("x", guarantee=BIG)]}
    assert allocate([leaf("a"), team], BIG) == {"a": BIG // 4 * 3, "t": BIG // 4, "x": BIG // 4}


def test_nearly_equal_ratios():
    queues = [leaf("a", weight=BIG - 1), leaf("b", weight=BIG)]
    assert allocate(queues, 1) == {"a": 0, "b": 1}
    assert allocate(queues, BIG - 1) == {"a": BIG // 2 - 1, "b": BIG // 2}


def test_very_different_weights():
    queues = [leaf("a"), leaf("b", weight=BIG)]
    assert allocate(queues, BIG - 1) == {"a": 0, "b": BIG - 1}
    assert allocate(queues, BIG) == {"a": 1, "b": BIG - 1}


@pytest.mark.parametrize("extra", [{}, {"weight": 0}, {"guarantee": BIG}])
def test_many_ties(extra):
    each, over = divmod(BIG, 300)
    queues = [leaf(str(n), **extra) for n in range(300)]
    assert allocate(queues, BIG) == {str(n): each + (n < over) for n in range(300)}


def test_close_weights_do_not_tie():
    queues = [leaf("a", weight=BIG - 3), leaf("b", weight=BIG - 2), leaf("c", weight=BIG)]
    assert allocate(queues, 2) == {"a": 0, "b": 1, "c": 1}
