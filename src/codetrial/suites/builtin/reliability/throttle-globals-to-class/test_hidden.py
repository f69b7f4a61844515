import pytest
from solution import Throttle, allow, reset


def test_defaults():
    reset()
    for check in (allow, Throttle().allow):
        assert [check("u", now) for now in (0, 0, 0, 10, 10.5)] == [True, True, True, False, True]
    reset()
    assert [allow("u", 0) for _ in range(4)] == [True, True, True, False]


def test_refusals_count_and_case_does_not():
    throttle = Throttle(1, 5)
    assert [
        throttle.allow(*call) for call in [("u", 0), ("U", 5), ("u", 10), ("v", 10), ("u", 16)]
    ] == [True, False, False, True, True]


def test_time_never_goes_back_for_any_user():
    throttle, other = Throttle(1), Throttle(1)
    assert throttle.allow("a", 100)
    assert [throttle.allow("b", 0), throttle.allow("b", 50)] == [True, False]
    assert [other.allow("b", 0), other.allow("b", 50)] == [True, True]


def test_reset_one_user_by_the_exact_key():
    throttle = Throttle(1)
    throttle.allow("A", 0)
    throttle.allow("b", 0)
    throttle.reset("A")
    assert not throttle.allow("a", 0)
    throttle.reset("a")
    assert [throttle.allow("A", 0), throttle.allow("b", 0)] == [True, False]


@pytest.mark.parametrize("user", [None, ""])
def test_reset_everything(user):
    throttle = Throttle(1)
    throttle.allow("a", 100)
    throttle.reset(user)
    assert [throttle.allow("a", now) for now in (-50, -20, 10.5)] == [True, False, True]


def test_the_module_and_an_instance_do_not_share_state():
    reset()
    throttle = Throttle(1)
    assert throttle.allow("u", 0)
    assert [allow("u", 0) for _ in range(3)] == [True] * 3
    reset("u")
    assert allow("u", 0)
    reset()
    assert not throttle.allow("u", 0)
