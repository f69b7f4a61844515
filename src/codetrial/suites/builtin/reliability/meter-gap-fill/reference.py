from bisect import bisect_left
from collections import defaultdict
from math import isfinite
from statistics import fmean


def fill_gaps(
    samples: list[tuple[int, float | None]], step: int, max_gap: int
) -> list[tuple[int, float | None]]:
    groups = defaultdict(list)
    for time, value in samples:
        if value is not None and isfinite(value):
            groups[time].append(value)
    if not groups:
        return []
    means = {time: fmean(values) for time, values in groups.items()}
    times = sorted(means)

    def value_at(time: int) -> float | None:
        if time in means:
            return means[time]
        index = bisect_left(times, time)
        before, after = times[index - 1], times[index]
        if after - before > max_gap:
            return None
        return means[before] + (means[after] - means[before]) * (time - before) / (after - before)

    first = times[0] + -times[0] % step
    return [(time, value_at(time)) for time in range(first, times[-1] + 1, step)]
