import itertools
import random
from os.path import commonprefix

import pytest
from solution import Rewriter

# Long enough to finish any key of four characters.
FUTURES = ["".join(p) for size in range(4) for p in itertools.product("abc", repeat=size)]


def rewrite(rules, text):
    output = ""
    while text:
        key = max((key for key in rules if text.startswith(key)), key=len, default=text[0])
        output, text = output + rules.get(key, key), text[len(key) :]
    return output


def run(rules, chunks):
    rewriter = Rewriter(rules)
    return [*(rewriter.feed(chunk) for chunk in chunks), rewriter.close()]


@pytest.mark.parametrize("seed", range(4))
def test_against_every_future(seed):
    rng = random.Random(seed)

    def word(least, most):
        return "".join(rng.choices("ab", k=rng.randint(least, most)))

    for _ in range(40):
        rules = {word(1, 4): word(0, 3) for _ in range(rng.randint(1, 5))}
        chunks = [word(0, 3) for _ in range(6)]
        sure = [
            commonprefix([rewrite(rules, text + future) for future in FUTURES])  # noqa: RUF071
            for text in itertools.accumulate(chunks)
        ]
        returned = list(itertools.accumulate(run(rules, chunks)))
        assert returned == [*sure, rewrite(rules, "".join(chunks))], (rules, chunks)


@pytest.mark.parametrize(
    ("rules", "chunks", "outputs"),
    [
        ({}, ["", "ab"], ["", "ab", ""]),
        ({"a": "b"}, [], [""]),
        ({"ab": "X1", "abc": "X2"}, ["a", "b", "d"], ["", "X", "1d", ""]),
        ({"a": "long", "ab": "longer"}, ["a", "b"], ["long", "er", ""]),
        ({"ab": ""}, ["a", "b", "a"], ["", "", "", "a"]),
        ({"abc": "abX", "bd": "Y"}, ["ab"], ["a", "b"]),
        ({"abc": "abX", "bc": "Y"}, ["ab", "c"], ["ab", "X", ""]),
        ({"abc": "abX", "bcd": "Y"}, ["ab"], ["ab", ""]),
        (
            {".*": "\\1", "\n\0": "\U0001f600"},
            ["x.", "*\n", "\0"],
            ["x", "\\1", "\U0001f600", ""],
        ),
        ({"abcdefghijkl": "abcdefghijkX"}, ["abcdefghijk", "l"], ["abcdefghijk", "X", ""]),
    ],
)
def test_cases(rules, chunks, outputs):
    assert run(rules, chunks) == outputs


def test_rewriters_are_independent():
    one, two = Rewriter({"ab": "X"}), Rewriter({"ab": "aY"})
    assert [one.feed("a"), two.feed("a"), one.feed("b"), two.feed("b")] == ["", "a", "X", "Y"]


@pytest.mark.parametrize("count", [1, 1000])
def test_long_text(count):
    outputs = run({"aa": "b", "a" * 11 + "c": "d"}, ["a" * (300_000 // count)] * count)
    assert "".join(outputs) == "b" * 150_000
    assert outputs[-1] == "b" * 5
