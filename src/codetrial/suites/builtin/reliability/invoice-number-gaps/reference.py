from collections import defaultdict
from itertools import pairwise
from string import digits


def find_gaps(numbers: list[str]) -> dict[str, list[tuple[int, int]]]:
    counters = defaultdict(set)
    for number in numbers:
        series = number.rstrip(digits)
        if series != number:
            counters[series].add(int(number[len(series) :]))
    gaps: dict[str, list[tuple[int, int]]] = {}
    for series, seen in counters.items():
        for before, after in pairwise(sorted(seen)):
            if after - before > 1:
                gaps.setdefault(series, []).append((before + 1, after - 1))
    return gaps
