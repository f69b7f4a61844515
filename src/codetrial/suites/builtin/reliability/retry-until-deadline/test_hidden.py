import pytest
from solution import GaveUp, call_with_retries


class Service:
    def __init__(self, *outcomes, cost=0):
        self.outcomes, self.cost, self.now, self.waits = list(outcomes), cost, 100, []

    def operation(self):
        self.now += self.cost
        outcome = self.outcomes.pop(0)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def sleep(self, seconds):
        self.waits.append(seconds)
        self.now += seconds

    def run(self, attempts=10, budget=1000):
        return call_with_retries(
            self.operation,
            attempts=attempts,
            budget=budget,
            clock=lambda: self.now,
            sleep=self.sleep,
        )


def busy(seconds):
    error = ConnectionResetError("busy")
    error.retry_after = seconds
    return error


def test_first_attempt_is_always_made():
    assert Service(0, cost=5).run(attempts=1, budget=0) == 0


def test_waits():
    service = Service(*[TimeoutError() for _ in range(6)], "ok")
    assert service.run(attempts=7) == "ok"
    assert service.waits == [1, 2, 4, 8, 8, 8]


def test_retry_after():
    service = Service(busy(30), busy(None), busy(0), TimeoutError(), None)
    assert service.run() is None
    assert service.waits in ([30, 2, 0, 8], [30, 2, 8])


def test_out_of_attempts():
    service = Service(TimeoutError("a"), ConnectionError("b"), "ok")
    with pytest.raises(GaveUp) as caught:
        service.run(attempts=2)
    assert [str(error) for error in caught.value.errors] == ["a", "b"]
    assert str(caught.value.__cause__) == "b"
    assert service.waits == [1]


def test_wait_ends_on_the_deadline():
    assert Service(TimeoutError(), TimeoutError(), "ok", cost=3).run(budget=9) == "ok"


def test_wait_would_pass_the_deadline():
    service = Service(TimeoutError("a"), TimeoutError("b"), "ok", cost=3)
    with pytest.raises(GaveUp) as caught:
        service.run(budget=8.5)
    assert service.waits == [1]
    assert str(caught.value.__cause__) == "b"


@pytest.mark.parametrize("kind", [PermissionError, KeyError])
def test_other_errors(kind):
    service = Service(TimeoutError(), kind(), "ok")
    with pytest.raises(kind):
        service.run()
    assert service.waits == [1]


def test_failing_sleep_is_not_retried():
    def sleep(seconds):
        raise TimeoutError("shutting down")

    with pytest.raises(TimeoutError, match="shutting down"):
        call_with_retries(
            Service(busy(1), "ok").operation, attempts=3, budget=9, clock=lambda: 0, sleep=sleep
        )


@pytest.mark.parametrize(
    ("attempts", "budget", "error"),
    [
        (True, 1, TypeError),
        (2.0, 1, TypeError),
        (None, 1, TypeError),
        (0, 1, ValueError),
        (1, -0.5, ValueError),
        (1, float("nan"), ValueError),
    ],
)
def test_bad_arguments(attempts, budget, error):
    service = Service("ok")
    with pytest.raises(error):
        service.run(attempts, budget)
    assert service.outcomes == ["ok"]


def test_failing_clock_is_not_retried():
    service = Service(busy(1), "ok")

    def clock():
        if len(service.outcomes) == 1:
            raise TimeoutError("no time source")
        return 0

    with pytest.raises(TimeoutError, match="no time source"):
        call_with_retries(service.operation, attempts=3, budget=9, clock=clock, sleep=service.sleep)
    assert service.waits == []
