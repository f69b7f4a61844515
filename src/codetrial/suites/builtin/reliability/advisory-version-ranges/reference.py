from collections import Counter

Version = tuple[float, ...]
# A cut lies just before its version (False) or just after it (True).
Cut = tuple[Version, bool]
_TOP: Cut = ((float("inf"),), False)


def _version(text: str) -> Version:
    numbers = [int(number) for number in text.split(".")]
    while numbers and not numbers[-1]:
        numbers.pop()
    return tuple(numbers)


def _changes(ranges: list[str]) -> Counter[Cut]:
    changes: Counter[Cut] = Counter()
    for text in ranges:
        ends = text[1:-1].split(",")
        low = (_version(ends[0]), text[0] == "(") if ends[0] else ((), False)
        high = (_version(ends[-1]), text[-1] == "]") if ends[-1] else _TOP
        if low < high:
            changes[low] += 1
            changes[high] -= 1
    return changes


def _format(low: Cut, high: Cut) -> str:
    first, last = (".".join(map(str, version)) or "0" for version, _ in (low, high))
    if first == last:
        return f"[{first}]"
    opening = "(" if low[1] else "["
    closing = "]" if high[1] else ")"
    return f"{opening}{first},{'' if high == _TOP else last}{closing}"


def still_affected(affected: list[str], patched: list[str]) -> list[str]:
    added, removed = _changes(affected), _changes(patched)
    in_affected = in_patched = 0
    start = None
    result = []
    for cut in sorted(added.keys() | removed.keys()):
        in_affected += added[cut]
        in_patched += removed[cut]
        if in_affected and not in_patched:
            start = start or cut
        elif start:
            result.append(_format(start, cut))
            start = None
    return result
