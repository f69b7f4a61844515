import random
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from solution import time_bounds

DAY = 86400
STEP = 900


def at(*fields):
    return int(datetime(*fields, tzinfo=UTC).timestamp())


def shown(instant, zone):
    return datetime.fromtimestamp(instant, ZoneInfo(zone)).strftime("%m-%d %H:%M:%S")


def on_the_grid(stamps, zone, grid, gap):
    """When every input is on a grid of quarter hours, so is every bound."""
    sets = [[t for t in grid if stamp in (None, shown(t, zone))] for stamp in stamps]
    for i in range(1, len(sets)):
        sets[i] = [b for b in sets[i] if any(0 <= b - a <= gap for a in sets[i - 1])]
    for i in reversed(range(1, len(sets))):
        sets[i - 1] = [a for a in sets[i - 1] if any(0 <= b - a <= gap for b in sets[i])]
    return [(min(s), max(s)) for s in sets] if all(sets) else None


@pytest.mark.parametrize(
    ("zone", "change"),
    [
        ("Europe/Paris", at(2024, 10, 27, 1)),
        ("Europe/Paris", at(2024, 3, 31, 1)),
        ("Europe/Dublin", at(2023, 10, 29, 1)),
        ("Australia/Lord_Howe", at(2024, 4, 6, 15)),
        ("Pacific/Apia", at(2011, 12, 30, 10)),
    ],
)
def test_around_a_clock_change(zone, change):
    rng = random.Random(change)
    for _ in range(50):
        grid = [change + n * STEP for n in range(-rng.randint(1, 7), rng.randint(1, 7))]
        instants = sorted(rng.choices(grid, k=rng.randint(1, 6)))
        stamps = [shown(t, zone) if rng.random() < 0.6 else None for t in instants]
        gap = rng.randrange(7) * STEP
        if expected := on_the_grid(stamps, zone, grid, gap):
            assert time_bounds(stamps, zone, grid[0], grid[-1], gap) == expected, stamps
        else:
            with pytest.raises(ValueError):
                time_bounds(stamps, zone, grid[0], grid[-1], gap)


def test_nothing_legible():
    start = at(2020, 1, 1)
    assert time_bounds([], "UTC", start, start - 1, 0) == []
    assert time_bounds([None, None], "UTC", start, start + 9, 0) == [(start, start + 9)] * 2
    assert time_bounds([None], "UTC", start, start, 0) == [(start, start)]
    with pytest.raises(ValueError):
        time_bounds([None], "UTC", start, start - 1, 5)


@pytest.mark.parametrize(
    "stamp", ["02-30 00:00:00", "02-29 12:00:00", "03-26 02:30:00", "01-05 24:00:00"]
)
def test_time_that_was_never_shown(stamp):
    with pytest.raises(ValueError):
        time_bounds([stamp], "Europe/Paris", at(2023, 1, 1), at(2023, 12, 31), DAY)


def test_later_leap_day_fixes_the_year():
    stamps = ["12-31 00:00:00", None, "02-29 00:00:00"]
    assert time_bounds(stamps, "UTC", at(2015, 1, 1), at(2024, 2, 28), 40 * DAY) == [
        (at(2015, 12, 31), at(2019, 12, 31)),
        (at(2016, 1, 20), at(2020, 2, 9)),
        (at(2016, 2, 29), at(2020, 2, 29)),
    ]


def test_short_gap_rules_out_leap_years():
    stamps = ["02-28 00:00:00", "03-01 00:00:00"]
    assert time_bounds(stamps, "UTC", at(2020, 1, 1), at(2024, 12, 1), DAY) == [
        (at(2021, 2, 28), at(2023, 2, 28)),
        (at(2021, 3, 1), at(2023, 3, 1)),
    ]


def test_local_year_differs_from_the_utc_year():
    east, west = at(2023, 12, 31, 15), at(2024, 1, 1, 4)
    assert time_bounds(["01-01 00:00:00"], "Asia/Tokyo", east, east, 0) == [(east, east)]
    assert time_bounds(["12-31 23:00:00"], "America/New_York", west, west, 0) == [(west, west)]


def test_years_between_lines():
    stamps = ["06-01 00:00:01", "06-01 00:00:00", "06-01 00:00:00"]
    assert time_bounds(stamps, "UTC", at(2020, 1, 1), at(2024, 1, 1), 10**12) == [
        (at(2020, 6, 1, 0, 0, 1), at(2022, 6, 1, 0, 0, 1)),
        (at(2021, 6, 1), at(2023, 6, 1)),
        (at(2021, 6, 1), at(2023, 6, 1)),
    ]


@pytest.mark.parametrize("every", [2, 4999])
def test_many_lines(every):
    first, last = at(2011, 7, 1), at(2021, 7, 1)
    stamps = [None if n % every and n < 4999 else shown(first + n, "UTC") for n in range(5000)]
    assert time_bounds(stamps, "UTC", at(2011, 1, 1), at(2022, 1, 1), 1) == [
        (first + n, last + n) for n in range(5000)
    ]
