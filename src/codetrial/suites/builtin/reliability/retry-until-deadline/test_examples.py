import pytest
from solution import GaveUp, call_with_retries


def test_gives_up_after_three_attempts():
    waits = []

    def operation():
        raise TimeoutError

    with pytest.raises(GaveUp) as caught:
        call_with_retries(operation, attempts=3, budget=60, clock=lambda: 0, sleep=waits.append)
    assert waits == [1, 2]
    assert len(caught.value.errors) == 3
