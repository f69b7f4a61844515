from collections import Counter, deque


def round_table(table: list[list[int]], unit: int) -> list[list[int]]:
    """Round a circulation whose edges are the sums that must be faithful, at the least cost."""
    width = len(table[0]) if table else 0
    size = len(table) * width
    cells, sums = [], []
    for i, row in enumerate(table):
        for j, amount in enumerate(row):
            # The powers of two break ties, and together weigh less than any change in error.
            cost = ((unit - 2 * (amount % unit)) << size) - (1 << size - 1 - len(cells))
            cells.append(((i, j), ("month", j), amount, cost))
            above = (i, j + 1) if j + 1 < width else ("to date", width)
            sums.append((above, (i, j), sum(row[: j + 1]), 0))
    so_far = 0
    for j, column in enumerate(zip(*table, strict=True)):
        so_far += sum(column)
        sums.append((("month", j), ("to date", j), sum(column), 0))
        sums.append((("to date", j), ("to date", j + 1), so_far, 0))
    flows = iter(_round_flows(cells + sums, unit))
    return [[next(flows) for _ in row] for row in table]


def _round_flows(edges, unit):
    flows, excess, free = [], Counter(), {}
    for index, (tail, head, amount, cost) in enumerate(edges):
        flow = amount // unit
        if amount % unit:
            flow += cost < 0
            free.setdefault(tail, []).append((index, head, 1))
            free.setdefault(head, []).append((index, tail, -1))
        flows.append(flow)
        excess[tail] -= flow
        excess[head] += flow
    for source in list(excess):
        while excess[source] > 0:
            distance, came, queue = {source: 0}, {}, deque([source])
            while queue:
                node = queue.popleft()
                for index, other, change in free[node]:
                    _, _, amount, cost = edges[index]
                    if flows[index] + change - amount // unit not in (0, 1):
                        continue
                    total = distance[node] + change * cost
                    if other not in distance or total < distance[other]:
                        distance[other], came[other] = total, (node, index, change)
                        if other not in queue:
                            queue.append(other)
            node = min((n for n in distance if excess[n] < 0), key=distance.get)
            excess[source] -= 1
            excess[node] += 1
            while node != source:
                node, index, change = came[node]
                flows[index] += change
    return flows
