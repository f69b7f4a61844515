from solution import Quota


def test_reserve_then_settle():
    quota = Quota(limit=100, window=60, ttl=10, clock=lambda: 0)
    assert quota.reserve("a", 70)
    assert not quota.reserve("b", 40)
    quota.settle("a", 25)
    assert quota.available() == 75
