# Flaw: checks whether the deadline has passed, not whether the wait would pass it.
from collections.abc import Callable


class GaveUp(Exception):
    def __init__(self, errors: list[OSError]) -> None:
        self.errors = errors


def call_with_retries(
    operation: Callable[[], object],
    *,
    attempts: int,
    budget: float,
    clock: Callable[[], float],
    sleep: Callable[[float], object],
) -> object:
    if type(attempts) is not int:
        raise TypeError("attempts must be an int")
    if not (attempts >= 1 and budget >= 0):
        raise ValueError("attempts must be positive and budget must not be negative")
    deadline = clock() + budget
    errors: list[OSError] = []
    while True:
        try:
            return operation()
        except (ConnectionError, TimeoutError) as error:
            wait = getattr(error, "retry_after", None)
            if wait is None:
                wait = min(2 ** len(errors), 8)
            errors.append(error)
            if len(errors) == attempts or clock() > deadline:
                raise GaveUp(errors) from error
        sleep(wait)
