import random
from os.path import commonprefix

import pytest
from model import hide
from solution import Masker


def check(secrets, mask, chunks):
    rests = ["", *(secret[cut:] for secret in secrets for cut in range(len(secret)))]
    masker, text, given = Masker(list(secrets), mask), "", ""
    for chunk in chunks:
        text += chunk
        given += masker.feed(chunk)
        sure = commonprefix([hide(text + rest, secrets, mask) for rest in rests])  # noqa: RUF071
        assert given == sure, (secrets, mask, text)
    assert given + masker.close() == hide(text, secrets, mask), (secrets, mask, text)


@pytest.mark.parametrize(
    ("secrets", "mask", "text"),
    [
        ([], "***", "plain"),
        (["", "ab"], "***", "ababxaab"),
        (["ab", "abcd"], "***", "abcxabcd"),
        (["abcde", "b", "d"], "***", "abcdxabcde"),
        (["aba"], "", "xababxa"),
        (["[key]"], "[hidden]", "a[[key][ke"),
        (["**x", "y"], "***", "**y***x"),
    ],
)
def test_one_character_at_a_time(secrets, mask, text):
    check(secrets, mask, ["", *text])


def test_random_logs():
    rng = random.Random(9)

    def word(shortest, longest):
        return "".join(rng.choices("aab*", k=rng.randint(shortest, longest)))

    for _ in range(200):
        secrets = [word(1, 5) for _ in range(rng.randint(1, 3))]
        check(secrets, word(0, 3), [word(0, 3) for _ in range(8)])


@pytest.mark.parametrize(
    ("chunk", "shown"), [("ab" * 250, "***"), ("x" * 500, "x" * 500_000)], ids=["masked", "plain"]
)
def test_long_log(chunk, shown):
    masker = Masker(["abab", "xxy"])
    assert "".join(masker.feed(chunk) for _ in range(1000)) + masker.close() == shown
