from solution import Lockout


def test_third_wrong_code_locks():
    keypad = Lockout()
    assert [keypad.attempt(now, False) for now in (0, 1, 2)] == [-1, -1, 1024]
    assert keypad.attempt(26, True) == 1000
