import pytest
from solution import JobsFailed, run_jobs


def test_results_in_order():
    jobs = [lambda session: session + 1, lambda session: session + 2]
    assert run_jobs(jobs, 2, lambda: 10, lambda session: None) == [11, 12]


def test_failure_stops_the_rest():
    with pytest.raises(JobsFailed) as caught:
        run_jobs([lambda session: 1 / 0, lambda session: 2], 1, lambda: 10, lambda session: None)
    assert (list(caught.value.errors), caught.value.skipped) == ([0], [1])
