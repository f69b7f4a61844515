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


def test_a_job_returns_to_its_place_on_time():
    queue, clock = filled("abc")
    assert queue.take()[1] == "a"
    clock.now = 129.5
    assert queue.take()[1] == "b"
    clock.now = 130
    assert [queue.take()[1], queue.take()[1], queue.take()] == ["a", "c", None]


def test_acknowledged_jobs_are_gone():
    queue, clock = filled("aa")
    queue.take()
    receipt, _ = queue.take()
    assert (queue.ack(receipt), queue.ack(receipt)) == (True, False)
    clock.now = 200
    assert [queue.take()[1], queue.take()] == ["a", None]


def test_tries_run_out():
    queue, clock = filled("ba", 3)
    for _ in range(3):
        assert queue.dead() == []
        assert [queue.take()[1], queue.take()[1]] == ["b", "a"]
        clock.now += 30
    assert queue.take() is None
    assert queue.dead() == ["b", "a"]
