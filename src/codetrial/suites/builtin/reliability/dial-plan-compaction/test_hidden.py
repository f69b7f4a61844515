import random
from functools import cache

import pytest
from solution import compact


def wanted(ranges, number):
    return next((c for first, last, c in reversed(ranges) if first <= number <= last), None)


def check(ranges, digits, numbers, size):
    table = compact(ranges, digits)
    assert len(table) == size, ranges
    assert all(len(key) <= digits and set(key) <= set("0123456789") for key in table)
    assert not {None, "?"} & set(table.values())
    for number in numbers:
        text = str(number).zfill(digits)
        sent = next((table[text[:n]] for n in range(digits, -1, -1) if text[:n] in table), None)
        assert wanted(ranges, number) in (sent, "?"), (ranges, number)


def fewest(ranges, digits):
    @cache
    def below(prefix, carrier):
        if len(prefix) == digits:
            return 0 if wanted(ranges, int(prefix)) in (carrier, "?") else 10**6
        return sum(cost(prefix + digit, carrier) for digit in "0123456789")

    def cost(prefix, inherited):
        return min(below(prefix, inherited), *(1 + below(prefix, c) for c in "abc"))

    return cost("", None)


@pytest.mark.parametrize(("digits", "count"), [(1, 40), (2, 120), (3, 12)])
def test_small_plans(digits, count):
    rng, top = random.Random(digits), 10**digits
    for _ in range(count):
        ranges = [(0, top, rng.choice(["a", "?", "?", None]))]
        for _ in range(rng.randrange(14)):
            first = rng.randint(-3, top)
            last = first + rng.randint(-2, rng.choice([3, top // 8, top // 2]))
            ranges.append((first, last, rng.choice([*"aabbcc??", None])))
        check(ranges, digits, range(top), fewest(ranges, digits))


def test_nothing_to_route():
    assert compact([], 30) == {}
    assert compact([(0, 99, "?"), (5, 4, "a"), (100, 200, "a"), (-9, -1, "a")], 2) == {}


def test_carrier_with_an_empty_name():
    assert compact([(-5, 500, ""), (7, 7, "b")], 2) == {"": "", "07": "b"}


def test_one_barred_number():
    top = 10**30 - 1
    check([(0, top - 1, "a")], 30, [0, top // 2, top - 10, top - 1, top], 270)
    check([(0, top, "?"), (1, 1, "a"), (top, top, "a")], 30, [1, top], 1)


def test_most_numbers_is_not_fewest_entries():
    ranges = [(0, 999, "?"), (0, 199, "a"), (300, 300, "b"), (400, 400, "b"), (500, 500, "b")]
    check(ranges, 3, range(1000), 3)


def test_many_carriers():
    numbers = [n * 10**27 + 123_456_789 for n in range(199)]
    ranges = [(0, 10**30, "main"), *((n, n, f"c{n}") for n in numbers)]
    check(ranges, 30, [n + step for n in numbers for step in (-1, 0, 1)], 200)
