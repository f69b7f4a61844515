import copy
import itertools
import random

import pytest
from solution import round_table


def by_search(table, unit):
    """Keep the best table so far for each list of the rows' running totals."""
    best = {(0,) * len(table): (0, [[] for _ in table])}
    true = [0] * len(table)
    for column in zip(*table, strict=True):
        true = [a + b for a, b in zip(true, column, strict=True)]
        before, best = best, {}
        for cells in itertools.product(*[{a // unit, -(-a // unit)} for a in column]):
            if abs(sum(cells) * unit - sum(column)) >= unit:
                continue
            error = sum(abs(c * unit - a) for c, a in zip(cells, column, strict=True))
            for totals, (score, rows) in before.items():
                after = tuple(t + c for t, c in zip(totals, cells, strict=True))
                gaps = [t * unit - a for t, a in zip(after, true, strict=True)]
                if all(abs(gap) < unit for gap in [*gaps, sum(gaps)]):
                    entry = score - error, [[*r, c] for r, c in zip(rows, cells, strict=True)]
                    best[after] = max(entry, best.get(after, entry))
    return max(best.values())[1]


def random_table(rng, height, width, unit):
    return [[rng.randint(-2 * unit, 3 * unit) for _ in range(width)] for _ in range(height)]


@pytest.mark.parametrize("unit", [1, 2, 4, 10, 10**30])
def test_small_tables(unit):
    rng = random.Random(unit)
    for _ in range(30):
        table = random_table(rng, rng.randint(1, 5), rng.randint(1, 7), unit)
        before = copy.deepcopy(table)
        assert round_table(table, unit) == by_search(before, unit), before
        assert table == before


def test_no_cells():
    assert round_table([], 10) == []
    assert round_table([[], []], 10) == [[], []]


def test_errors_are_compared_exactly():
    half = 10**30
    assert round_table([[half - 1, half + 1]], 2 * half) == [[0, 1]]


def test_full_size_with_every_cell_tied():
    assert round_table([[5] * 12] * 15, 10) == [[1, 0] * 6] * 8 + [[0, 1] * 6] * 7


@pytest.mark.parametrize("unit", [6, 1000])
def test_full_size(unit):
    table = random_table(random.Random(unit), 15, 12, unit)
    result = round_table(table, unit)
    assert [len(row) for row in result] == [12] * 15
    gaps = [[result[i][j] * unit - table[i][j] for j in range(12)] for i in range(15)]
    months = [sum(column) for column in zip(*gaps, strict=True)]
    for line in [*gaps, months]:
        assert all(abs(gap) < unit for gap in [*line, *itertools.accumulate(line)])
    # The least error does not depend on the order of the rows.
    flipped = round_table(table[::-1], unit)[::-1]
    assert sum(abs(gap) for row in gaps for gap in row) == sum(
        abs(flipped[i][j] * unit - table[i][j]) for i in range(15) for j in range(12)
    )
