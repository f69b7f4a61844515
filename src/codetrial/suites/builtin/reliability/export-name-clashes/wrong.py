# Numbers the repeats without checking whether the new name is already a title.
from unicodedata import normalize


def unique_names(titles: list[str]) -> list[str]:
    titles = [title or "Sheet" for title in titles]
    keys = [normalize("NFD", title).casefold() for title in titles]
    counters: dict[str, int] = {}
    names = []
    for title, key in zip(titles, keys, strict=True):
        number = counters.get(key, 0) + 1
        counters[key] = number
        names.append(title if number == 1 else f"{title} ({number})")
    return names
