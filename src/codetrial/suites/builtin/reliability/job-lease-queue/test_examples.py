from solution import JobQueue


def test_job_comes_back():
    times = [0]
    queue = JobQueue(30, 2, lambda: times[-1])
    queue.put("mail")
    assert queue.take()[1] == "mail"
    assert queue.take() is None
    times.append(45)
    assert queue.take()[1] == "mail"
