import itertools
import random
from fnmatch import fnmatchcase
from functools import cache

import pytest
from solution import witnesses


def valid(path):
    return not {"", ".", ".."} & set(path.split("/"))


SHORT = [
    path
    for size in range(1, 6)
    for path in map("".join, itertools.product("./abc", repeat=size))
    if valid(path)
]


def matches(parts, names):
    if not parts or not names:
        return not parts and not names
    if parts == ["**"]:
        return True
    if parts[0] == "**":
        return matches(parts[1:], names) or matches(parts, names[1:])
    return fnmatchcase(names[0], parts[0]) and matches(parts[1:], names[1:])


def applies(pattern, path):
    parts = ["**"] * ("/" not in pattern[:-1]) + pattern.strip("/").split("/")
    names = path.split("/")
    return any(matches(parts, names[:n]) for n in range(1, len(names) + (pattern[-1] != "/")))


@cache
def short_paths(pattern):
    return frozenset(path for path in SHORT if applies(pattern, path))


def test_against_every_short_path():
    rng = random.Random(1)
    parts = ["a", "b", "*", "**", "**", "?", "??", "a*", "*b", ".*", "*.", "?.", "*a*", "??*"]
    pool = [
        rng.choice(["", "/"]) + "/".join(rng.choices(parts, k=rng.randint(1, 2))) + end
        for end in ["", "", "/"] * 16
    ]
    for _ in range(100):
        patterns = rng.choices(pool, k=rng.randint(1, 4))
        found = witnesses(patterns)
        assert len(found) == len(patterns)
        for index, path in enumerate(found):
            own, *later = patterns[index:]
            owned = short_paths(own).difference(*map(short_paths, later))
            if owned:
                assert path == min(owned, key=lambda p: (len(p), p)), patterns
            elif path is not None:
                assert valid(path) and applies(own, path), patterns
                assert not any(applies(pattern, path) for pattern in later), patterns


@pytest.mark.parametrize(
    ("patterns", "first"),
    [
        (["."], None),
        (["a/../b"], None),
        (["??"], ".a"),
        (["???"], "..."),
        (["..*"], "..."),
        (["/.?", ".a"], ".b"),
        (["*", "?", "??*"], None),
        (["/*", "/?", "/??", "/???", "/????", "/?????", "/??????"], "......."),
        (["a/**"], "a/a"),
        (["a/**/"], "a/a/a"),
        (["**/"], "a/a"),
        (["a/**/b", "/a/b", "/a/*/b"], "a/a/a/b"),
        (["a/**/b", "/a/b", "/a/*/**/b"], None),
        (["/src/", "/src/*"], None),
        (["/src", "/src/"], "src"),
        (["lib", "/lib", "/*/lib", "/*/*/lib"], "a/a/a/lib"),
        (["/*a*b*", "*ab*", "*a.*", "*aa*"], "acb"),
        (["/*.*.*", ".*", "*.", "*..*"], "a.a.a"),
        (["/?", "/abcdefghijklm", "a", "b", "c"], "d"),
    ],
)
def test_first_pattern(patterns, first):
    assert witnesses(patterns)[0] == first


def test_no_patterns():
    assert witnesses([]) == []


def test_long_witnesses():
    patterns = ["/services/**/tests/*.py", "/services/tests/", "*/*/tests", ".*", "vendor/"]
    assert witnesses(patterns) == [
        "services/a/a/tests/a.py",
        "services/tests/a",
        "a/a/tests",
        ".a",
        "vendor/a",
    ]
