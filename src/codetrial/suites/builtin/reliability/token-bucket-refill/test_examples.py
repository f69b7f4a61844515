from solution import TokenBucket


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_tokens_come_back():
    clock = Clock()
    bucket = TokenBucket(2, 1, clock)
    assert bucket.take(2)
    assert not bucket.take()
    clock.now += 1
    assert bucket.take()
