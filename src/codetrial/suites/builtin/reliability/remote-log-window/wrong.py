# Flaw: the second search fetches offsets that the first already fetched.
from collections.abc import Callable


def find_window(
    time_at: Callable[[int], int | None], first: int, start: int, end: int
) -> tuple[int, int]:
    probe = time_at

    def before(offset: int, moment: int) -> bool:
        time = probe(offset)
        return time is not None and time < moment

    def first_from(moment: int) -> int:
        low = high = first
        while before(high, moment):
            low, high = high + 1, 2 * high - first + 1
        while low < high:
            middle = (low + high) // 2
            if before(middle, moment):
                low = middle + 1
            else:
                high = middle
        return low

    offset = first_from(start)
    return offset, max(0, first_from(end + 1) - offset)
