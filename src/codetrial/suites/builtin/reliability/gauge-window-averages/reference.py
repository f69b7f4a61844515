from bisect import bisect_right
from fractions import Fraction


def window_averages(
    reports: list[tuple[int, int | None]], max_age: int, windows: list[tuple[int, int]]
) -> list[Fraction | None]:
    values = dict(reports)
    times = sorted(values)
    totals: list[tuple[int, int]] = []

    def total_before(moment: int, count: int) -> tuple[int, int]:
        """Return the known time and the area up to moment, from the first count reports."""
        if not count:
            return 0, 0
        known, area = totals[count - 1]
        value = values[times[count - 1]]
        if value is None:
            return known, area
        held = min(moment - times[count - 1], max_age)
        return known + held, area + held * value

    def average(start: int, end: int) -> Fraction | None:
        if start > end:
            return None
        if start == end:
            # Times are integers, so the gauge holds still for at least one unit.
            end += 1
        known_before, area_before = total_before(start, bisect_right(times, start))
        known_after, area_after = total_before(end, bisect_right(times, end))
        known = known_after - known_before
        return Fraction(area_after - area_before, known) if 2 * known >= end - start else None

    for count, time in enumerate(times):
        totals.append(total_before(time, count))
    return [average(start, end) for start, end in windows]
