from solution import TokenBucket


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def test_fractions_add_up_while_polling():
    clock = Clock()
    bucket = TokenBucket(3, 0.5, clock)
    assert bucket.take(3)
    answers = []
    for _ in range(8):
        clock.now += 0.5
        answers.append(bucket.take())
    assert answers == [False, False, False, True, False, False, False, True]


def test_refusal_costs_nothing():
    bucket = TokenBucket(5, 1, Clock())
    assert [bucket.take(cost) for cost in (3, 3, 2, 0.25)] == [True, False, True, False]


def test_wait_time():
    clock = Clock()
    bucket = TokenBucket(8, 4, clock)
    assert bucket.wait_time() == 0
    assert bucket.take(8)
    assert bucket.wait_time() == 0.25
    clock.now += 0.5
    assert bucket.wait_time(8) == 1.5
    assert bucket.wait_time(2) == 0
    assert bucket.take(2)
