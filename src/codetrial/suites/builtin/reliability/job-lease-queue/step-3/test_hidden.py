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


def test_a_job_dies_when_its_last_lease_ends():
    queue, clock = filled("abc", 1)
    queue.take()
    receipt, _ = queue.take()
    clock.now = 129.5
    assert queue.dead() == []
    assert queue.ack(receipt)
    clock.now = 130
    assert queue.dead() == queue.dead() == ["a"]
