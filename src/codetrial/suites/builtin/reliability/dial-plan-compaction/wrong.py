# Keeps only one of the carriers that tie.
from bisect import bisect_right


def compact(ranges: list[tuple[int, int, str | None]], digits: int) -> dict[str, str]:
    cuts = sorted({0, *(cut for first, last, _ in ranges for cut in (first, last + 1))})
    owners = [
        next((carrier for first, last, carrier in reversed(ranges) if first <= cut <= last), None)
        for cut in cuts
    ]

    def build(low, size):
        """Return the carriers that are cheapest to inherit, and the children.

        None stands for barred, and an empty set means that all are equally cheap.
        Inheriting any other carrier costs exactly one entry more.
        """
        index = bisect_right(cuts, low) - 1
        if index == bisect_right(cuts, low + size - 1) - 1:
            return {owners[index]} - {"?"}, []
        children = [build(low + digit * size // 10, size // 10) for digit in range(10)]
        votes = [carrier for best, _ in children for carrier in best]
        if None in votes:
            return {None}, children
        counts = dict.fromkeys(votes, 0)
        for carrier in votes:
            counts[carrier] += 1
        most = max(counts.values(), default=0)
        return set([carrier for carrier, count in counts.items() if count == most][:1]), children

    table = {}

    def choose(prefix, node, inherited):
        best, children = node
        if best and inherited not in best:
            inherited = table[prefix] = min(best)
        for digit, child in enumerate(children):
            choose(prefix + str(digit), child, inherited)

    choose("", build(0, 10**digits), None)
    return table
