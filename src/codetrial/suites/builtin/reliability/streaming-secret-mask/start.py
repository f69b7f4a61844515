from itertools import groupby


def hide(text: str, secrets: list[str], mask: str = "***") -> str:
    covered = [False] * len(text)
    for secret in filter(None, secrets):
        start = text.find(secret)
        while start >= 0:
            covered[start : start + len(secret)] = [True] * len(secret)
            start = text.find(secret, start + 1)
    parts = []
    for hidden, run in groupby(range(len(text)), covered.__getitem__):
        parts.append(mask if hidden else "".join(text[index] for index in run))
    return "".join(parts)
