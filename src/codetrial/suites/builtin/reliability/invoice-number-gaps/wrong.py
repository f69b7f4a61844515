# Uses \d and $, which accept digits of other scripts and a final newline.
import re
from collections import defaultdict
from itertools import pairwise


def find_gaps(numbers: list[str]) -> dict[str, list[tuple[int, int]]]:
    counters = defaultdict(set)
    for number in numbers:
        match = re.match(r"(.*?)(\d+)$", number)
        if match:
            counters[match[1]].add(int(match[2]))
    gaps: dict[str, list[tuple[int, int]]] = {}
    for series, seen in counters.items():
        for before, after in pairwise(sorted(seen)):
            if after - before > 1:
                gaps.setdefault(series, []).append((before + 1, after - 1))
    return gaps
