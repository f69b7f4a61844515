from collections.abc import Collection
from datetime import date
from os.path import commonprefix


class LeaveError(ValueError):
    def __init__(self, offset, expected):
        super().__init__(f"the request goes wrong at character {offset}")
        self.offset = offset
        self.expected = expected


def parse_leave(
    text: str, first: date, last: date, days: int, holidays: Collection[date] = ()
) -> list[date]:
    if not isinstance(text, str) or not isinstance(days, int) or isinstance(days, bool):
        raise TypeError("text must be a str and days an int")
    span = map(date.fromordinal, range(first.toordinal(), last.toordinal() + 1))
    work = [day for day in span if day.weekday() < 5 and day not in holidays]
    names = [day.isoformat() for day in work]
    taken, place, earliest, left = [], 0, 0, days

    def choose(options):
        """Consume the option that the text goes on with. A newline stands for the end."""
        nonlocal place
        rest = text[place : place + 14]
        for option, value in options.items():
            if rest == option[:-1] if option.endswith("\n") else rest.startswith(option):
                place += len(option)
                return value
        spelled = [option.rstrip("\n") for option in options]
        size = max((len(commonprefix([rest, option])) for option in spelled), default=0)  # noqa: RUF071
        after = {option[size : size + 1] for option in spelled if option.startswith(rest[:size])}
        raise LeaveError(place + size, "".join(sorted(after)))

    while True:
        starts = range(earliest, len(work) - left + 1) if left > 0 else ()
        start = choose({names[index]: index for index in starts})
        # Stopping short costs one more working day, for the gap before the next block.
        counts = range(1, left + 1) if start + left < len(work) else [left]
        endings = {}
        for count in counts:
            forms = [f"+{count - 1}", f"..{names[start + count - 1]}"] if count > 1 else [""]
            endings |= {form + ("," if count < left else "\n"): count for form in forms}
        count = choose(endings)
        taken += work[start : start + count]
        earliest, left = start + count + 1, left - count
        if not left:
            return taken
