from solution import JobQueue


class Clock:
    now = 100

    def __call__(self):
        return self.now


def filled(jobs, max_tries=2):
    clock = Clock()
    queue = JobQueue(30, max_tries, clock)
    for job in jobs:
        queue.put(job)
    return queue, clock


def test_an_old_receipt_is_refused():
    queue, clock = filled("a")
    old, _ = queue.take()
    clock.now = 130
    new, _ = queue.take()
    clock.now = 159.5
    assert (queue.ack(old), queue.ack(new)) == (False, True)


def test_an_expired_receipt_is_refused_before_the_next_take():
    queue, clock = filled("a")
    receipt, _ = queue.take()
    clock.now = 130
    assert not queue.ack(receipt)
    assert queue.take()[1] == "a"
