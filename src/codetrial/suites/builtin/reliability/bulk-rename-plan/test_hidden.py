import random
from functools import cache

import pytest
from solution import plan_renames


def nested(a, b):
    return a.lower().startswith(b.lower() + "/") or b.lower().startswith(a.lower() + "/")


def refused(source, target, paths):
    return any(nested(p, target) or (p != source and p.lower() == target.lower()) for p in paths)


def fewest(files):
    """Each file leaves its old path once: for its new one, or for a spare one at twice the cost."""

    @cache
    def cost(left):
        return min(
            (1 + refused(path, files[path], left) + cost(left - {path}) for path in left), default=0
        )

    return cost(frozenset(old for old, new in files.items() if old != new))


def check(files):
    steps = plan_renames(dict(files))
    drive = dict(files)
    for source, target in steps:
        [path] = [path for path in drive if path.lower() == source.lower()]
        assert not refused(path, target, drive), (files, steps)
        drive[target] = drive.pop(path)
    assert all(path == wanted for path, wanted in drive.items()), (files, steps)
    assert len(steps) == fewest(files), (files, steps)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a>a",
        "readme>README",
        "docs/a>Docs/a docs/b>Docs/b",
        "a>a/b",
        "a/b>A",
        "a>bc b>ab",
        "x>a/x a>b b>a/y",
        "d/1>f/1 d/2>f/2 f>d",
        "a>b b>a TMP0>TMP0 tmp1/x>tmp1/x c>Tmp2/y",
        "x>TMP0 y>tmp1/y a>b b>a",
        "a>b b>c c>d d>e e>f f>a g>h h>g i>j j>i k>k/k l/l>l",
    ],
)
def test_known_drives(text):
    check(dict(pair.split(">") for pair in text.split()))


def layout(rng, size):
    while True:
        paths = []
        for top in rng.sample(["a", "B", "c", "d", "tmp0"], 5):
            name = rng.choice([top, top.swapcase()])
            below = rng.sample(["x", "y", "z/x"], rng.choice([0, 0, 2, 3]))
            paths += [f"{name}/{rest}" for rest in below] or [name]
        if len(paths) >= size:
            return rng.sample(paths, size)


def test_random_drives():
    rng = random.Random(2)
    for _ in range(200):
        size = rng.randint(4, 8)
        check(dict(zip(layout(rng, size), layout(rng, size), strict=True)))
