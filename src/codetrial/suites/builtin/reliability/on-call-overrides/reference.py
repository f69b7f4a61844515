from itertools import pairwise


def on_call(
    rota: list[str], shift: int, overrides: list[tuple[int, int, str | None]], start: int, end: int
) -> list[tuple[int, int, str]]:
    cuts = {start, end, *range(start - start % shift, end, shift)}
    for since, until, _ in overrides:
        cuts.update((since, until))
    entries: list[tuple[int, int, str]] = []
    for left, right in pairwise(sorted(cut for cut in cuts if start <= cut <= end)):
        name: str | None = rota[left // shift % len(rota)]
        for since, until, substitute in overrides:
            if since <= left < until:
                name = substitute
        if name is None:
            continue
        if entries and entries[-1][1:] == (left, name):
            left = entries.pop()[0]
        entries.append((left, right, name))
    return entries
