from solution import Throttle, allow, reset


def test_instance_and_module():
    throttle = Throttle(limit=1)
    assert [throttle.allow("u", 0), throttle.allow("u", 1)] == [True, False]
    reset()
    assert allow("u", 1)
