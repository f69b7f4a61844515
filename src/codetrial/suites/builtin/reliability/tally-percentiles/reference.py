from bisect import bisect_left
from itertools import accumulate
from math import isnan


def percentiles(tally: list[tuple[float, int]], permilles: list[int]) -> list[float | None]:
    seen = sorted((value, count) for value, count in tally if count and not isnan(value))
    if not seen:
        return [None] * len(permilles)
    totals = list(accumulate(count for _, count in seen))
    ranks = [-(-p * totals[-1] // 1000) for p in permilles]
    return [seen[bisect_left(totals, rank)][0] for rank in ranks]
