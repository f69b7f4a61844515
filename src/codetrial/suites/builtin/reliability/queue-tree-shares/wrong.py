# A starved child does not make its parent starved.
def allocate(queues: list[dict], slots: int) -> dict[str, int]:
    room, urgent, held = {}, {}, {}

    def measure(queue):
        children = queue.get("children", [])
        for child in children:
            measure(child)
        name = queue["name"]
        wanted = queue.get("demand", 0) + sum(room[child["name"]] for child in children)
        room[name] = min(wanted, queue.get("cap", wanted))
        urgent[name] = min(room[name], queue.get("guarantee", 0))

    def share(siblings, total):
        ones = [1] * len(siblings)
        weights = [queue.get("weight", 1) for queue in siblings]
        rooms = [room[queue["name"]] for queue in siblings]
        counts = [0] * len(siblings)
        counts = _fill(counts, [urgent[queue["name"]] for queue in siblings], ones, total)
        limits = [r if w else c for r, w, c in zip(rooms, weights, counts, strict=True)]
        counts = _fill(counts, limits, weights, total)
        counts = _fill(counts, rooms, ones, total)
        for queue, count in zip(siblings, counts, strict=True):
            held[queue["name"]] = count
            share(queue.get("children", []), count)

    for queue in queues:
        measure(queue)
    share(queues, slots)
    return held


def _fill(counts, limits, weights, total):
    if sum(limits) <= total:
        return limits
    if sum(counts) == total:
        return counts
    # Two different ratios are at least 1 / scale apart.
    scale = max(weights) ** 2

    def at(level):
        rows = zip(counts, limits, weights, strict=True)
        return [min(limit, max(count, level * weight // scale)) for count, limit, weight in rows]

    low, high = 0, max(limits) * scale
    while high - low > 1:
        middle = (low + high) // 2
        if sum(at(middle)) < total:
            low = middle
        else:
            high = middle
    result = at(low)
    tied = [index for index, count in enumerate(at(high)) if count > result[index]]
    for index in tied[: total - sum(result)]:
        result[index] += 1
    return result
