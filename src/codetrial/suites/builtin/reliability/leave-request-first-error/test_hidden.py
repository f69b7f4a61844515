import random
from datetime import date, timedelta

import pytest
from solution import LeaveError, parse_leave

YEAR = date(2024, 1, 1), date(2024, 12, 31)  # 262 working days


def outcome(*args):
    try:
        return parse_leave(*args)
    except LeaveError as error:
        assert isinstance(error, ValueError)
        return error.offset, error.expected


def requests(work, days):
    """Yield every valid request, with its days."""
    for start in range(len(work)):
        for count in range(1, min(days, len(work) - start) + 1):
            block = work[start : start + count]
            for form in [f"+{count - 1}", f"..{block[-1]}"] if count > 1 else [""]:
                if count == days:
                    yield f"{block[0]}{form}", block
                for text, more in requests(work[start + count + 1 :], days - count):
                    yield f"{block[0]}{form},{text}", block + more


@pytest.mark.parametrize(
    ("first", "length", "days"),
    [
        (date(2024, 2, 26), 11, 1),
        (date(2024, 2, 26), 11, 4),
        (date(2024, 12, 26), 12, 5),
        (date(2024, 7, 8), 11, 8),
        (date(2024, 9, 23), 19, 12),
    ],
)
def test_against_every_request(first, length, days):
    rng, holidays = random.Random(days), [first + timedelta(1)]
    span = [first + timedelta(n) for n in range(length)]
    work = [day for day in span if day.weekday() < 5 and day not in holidays]
    valid = dict(requests(work, days))
    following = {}
    for text in valid:
        for size in range(len(text) + 1):
            following.setdefault(text[:size], set()).add(text[size : size + 1])
    near = [text for other in (days - 1, days + 1) for text, _ in requests(work, other)]
    for _ in range(120):
        text = rng.choice(rng.choice([list(valid), list(valid), near]))
        cut, char = rng.randint(0, len(text)), rng.choice("0123456789,.+-")
        text = rng.choice([text, text[:cut], text[:cut] + char + text[cut + 1 :]])
        size = max(n for n in range(len(text) + 1) if text[:n] in following)
        expected = valid.get(text) or (size, "".join(sorted(following[text[:size]])))
        assert outcome(text, first, span[-1], days, holidays) == expected, text


@pytest.mark.parametrize(
    ("text", "days", "error"),
    [
        ("", 1, (0, "2")),
        ("2024-01-01\n", 1, (10, "")),
        ("2024-01-01,", 1, (10, "")),
        ("2024-01-0\u0661", 1, (9, "1234589")),
        ("2024-02-30", 1, (8, "012")),
        ("2024-01-01+0", 5, (11, "1234")),
        ("2024-01-01+1", 13, (12, ",012")),
        ("2024-01-01+1,", 262, (11, "2")),
        ("2024-01-01,", 262, (10, "+.")),
        ("2024-01-01..2024-01-01", 3, (21, "23")),
        ("2024-01-05,2024-01-08", 2, (20, "9")),
        ("2024-12-30,2024-12-31", 2, (10, "+.")),
        ("2024-12-31", 2, (9, "0")),
        ("2024-01-01+" + "9" * 5000, 200, (13, ",")),
        ("2024-01-01", 263, (0, "")),
        ("2024-01-01", 0, (0, "")),
        ("", 0, (0, "")),
        ("2024-01-01", -1, (0, "")),
        ("2024-01-01", 10**30, (0, "")),
    ],
    ids=range(19),
)
def test_errors(text, days, error):
    assert outcome(text, *YEAR, days) == error


def test_ends_of_the_calendar():
    assert outcome("9999-12-30+1", date(9999, 12, 1), date.max, 2) == [date(9999, 12, 30), date.max]
    assert outcome("0001-01-01", date.min, date.min, 1) == [date.min]
    assert outcome("2024-06-03", *YEAR[::-1], 1) == (0, "")


def test_many_blocks():
    span = [YEAR[0] + timedelta(n) for n in range(366)]
    days = [day for day in span if day.weekday() < 5][::2]
    assert outcome(",".join(map(str, days)), *YEAR, 131) == days


@pytest.mark.parametrize(("text", "days"), [(None, 1), (b"", 1), ("", True), ("", 1.0)])
def test_wrong_types(text, days):
    with pytest.raises(TypeError):
        parse_leave(text, *YEAR, days)
