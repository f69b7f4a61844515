# Leaves spikes in the baseline of later samples.
from bisect import bisect_left, insort
from collections import defaultdict, deque


def find_spikes(
    samples: list[tuple[int, int | None]], window: int, tolerance: int, min_count: int
) -> list[int]:
    by_time = defaultdict(list)
    for index, (time, value) in enumerate(samples):
        if value is not None:
            by_time[time].append((index, value))
    recent: deque[tuple[int, int]] = deque()
    baseline: list[int] = []
    spikes = []
    for time in sorted(by_time):
        while recent and recent[0][0] < time - window:
            del baseline[bisect_left(baseline, recent.popleft()[1])]
        twice_median = None
        if len(baseline) >= min_count:
            twice_median = baseline[len(baseline) // 2] + baseline[(len(baseline) - 1) // 2]
        for index, value in by_time[time]:
            if twice_median is not None and abs(2 * value - twice_median) > 2 * tolerance:
                spikes.append(index)
            recent.append((time, value))
            insort(baseline, value)
    return sorted(spikes)
