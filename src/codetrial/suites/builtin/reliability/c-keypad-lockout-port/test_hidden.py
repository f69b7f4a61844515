import pytest
from solution import Lockout


def wrong_codes(keypad, *times):
    return [keypad.attempt(now, False) for now in times]


def locked(now=0):
    keypad = Lockout()
    assert wrong_codes(keypad, now, now, now) == [-1, -1, 1024]
    return keypad


@pytest.mark.parametrize("base", [0, 2**32 - 10, 2**40])
def test_lock_ends_on_time(base):
    keypad = locked(base)
    assert keypad.attempt(base + 1023, True) == 1
    assert keypad.attempt((base + 1024) % 2**32, True) == 0
    assert wrong_codes(keypad, *[base + 1024] * 3) == [-1, -1, 2048]


def test_penalty_overflows():
    assert wrong_codes(locked(), 1024, 9216, 9216) == [8192, 0, 1024]


def test_lock_seems_to_return_after_half_the_range():
    assert locked().attempt(1024 + 2**31, True) == 0
    assert locked().attempt(1025 + 2**31, True) == 2**31 - 1


def test_a_lifted_lock_does_not_return():
    keypad = locked()
    assert keypad.attempt(2000, True) == 0
    assert keypad.attempt(2**32, True) == 0


@pytest.mark.parametrize("base", [5, 2**32 - 10])
@pytest.mark.parametrize(
    ("pause", "expected"),
    [(59999, [1024, 1024]), (60000, [-1, 1024]), (2**32, [1024, 1024]), (2**32 - 1, [-1, 1024])],
)
def test_strikes_fade(base, pause, expected):
    keypad = Lockout()
    wrong_codes(keypad, base, base)
    assert wrong_codes(keypad, base + pause, base + pause) == expected


def test_strikes_overflow_during_a_lockout():
    keypad = locked()
    assert wrong_codes(keypad, 1024) == [8192]
    # 4 + 23 * 100 is 9 * 256.
    assert wrong_codes(keypad, *[1024] * 23) == [8192] * 23
    assert wrong_codes(keypad, 9216, 9216, 9216) == [-1, -1, 0]


def test_strikes_overflow_by_one():
    keypad = locked()
    # 3 + 23 * 100 is 9 * 256 - 1.
    wrong_codes(keypad, *[0] * 23)
    assert wrong_codes(keypad, 1024, 9216, 9216, 9216) == [8192, -1, -1, 0]
