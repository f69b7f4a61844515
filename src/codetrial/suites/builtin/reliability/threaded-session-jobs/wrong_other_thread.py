# Flaw: disconnects from another thread than the one that connected.
import logging
import threading
from collections import deque
from collections.abc import Callable
from typing import Any


class JobsFailed(Exception):
    def __init__(
        self,
        results: dict[int, object],
        errors: dict[int, BaseException],
        skipped: list[int],
        session_errors: list[BaseException],
    ) -> None:
        self.results = results
        self.errors = errors
        self.skipped = skipped
        self.session_errors = session_errors


def run_jobs(
    jobs: list[Callable[[Any], object]],
    workers: int,
    connect: Callable[[], Any],
    disconnect: Callable[[Any], object],
) -> list[object]:
    if type(workers) is not int or not all(map(callable, jobs)):
        raise TypeError("workers must be an int and jobs must be callable")
    if workers < 1:
        raise ValueError("workers must be at least 1")
    pending = deque(range(len(jobs)))
    lock = threading.Lock()
    results: dict[int, object] = {}
    errors: dict[int, BaseException] = {}
    connect_errors: list[BaseException] = []
    disconnect_errors: list[BaseException] = []

    def take() -> int | None:
        with lock:
            return pending.popleft() if pending and not errors else None

    def work() -> None:
        try:
            session = connect()
        except BaseException as error:
            connect_errors.append(error)
            return
        while (index := take()) is not None:
            try:
                results[index] = jobs[index](session)
            except BaseException as error:
                errors[index] = error
        closer = threading.Thread(target=close, args=(session,))
        closer.start()
        closer.join()

    def close(session: object) -> None:
        try:
            disconnect(session)
        except BaseException as error:
            disconnect_errors.append(error)

    threads = [threading.Thread(target=work) for _ in range(min(workers, len(jobs)))]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    if errors or disconnect_errors or pending:
        raise JobsFailed(results, errors, list(pending), connect_errors + disconnect_errors)
    for error in connect_errors:
        logging.getLogger("jobs").warning("could not connect: %r", error)
    return [results[index] for index in range(len(jobs))]
