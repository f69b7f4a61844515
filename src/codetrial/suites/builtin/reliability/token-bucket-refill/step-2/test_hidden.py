import pytest
from solution import TokenBucket


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@pytest.mark.parametrize("used", [0, 1, 3])
def test_idle_time_fills_only_to_capacity(used):
    clock = Clock()
    bucket = TokenBucket(3, 1, clock)
    for _ in range(used):
        bucket.take()
    clock.now += 60
    assert [bucket.take() for _ in range(4)] == [True, True, True, False]


def test_time_spent_full_is_not_banked():
    clock = Clock()
    bucket = TokenBucket(2, 1, clock)
    for _ in range(5):
        clock.now += 1
        assert bucket.wait_time(2) == 0
    assert bucket.take(2)
    assert bucket.wait_time(2) == 2
