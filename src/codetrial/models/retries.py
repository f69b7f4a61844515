"""Tries a request again: with backoff, not for long in an outage, and not once the run stops."""

import random
import threading
import time
from collections.abc import Callable
from typing import TypeVar

from codetrial.core.errors import ModelError, StopRun
from codetrial.models.faults import TimedOut, Transient

T = TypeVar("T")

LONGEST_BACKOFF_SECONDS = 30.0
LONGEST_WAIT_SECONDS = 600.0
"""A server that asks for more is better met by resuming later than by a run that seems to hang."""
STRIKES_FOR_AN_OUTAGE = 3


class Retrier:
    """Shared by all of a model's threads, so that what one learns holds for the others."""

    def __init__(self, model: str, retries: int, first_backoff_seconds: float = 0.5) -> None:
        self._model = model
        self._retries = retries
        self._first_backoff_seconds = first_backoff_seconds
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        self._reason: StopRun | None = None
        self._strikes = 0
        self._next_probe = 0.0

    def stop(self, reason: StopRun) -> None:
        with self._lock:
            self._reason = self._reason or reason
        self._stopped.set()

    def call(self, attempt: Callable[[], T]) -> T:
        tries = 0
        while True:
            self._check_worth_trying()
            tries += 1
            started = time.monotonic()
            try:
                result = attempt()
            except Transient as failure:
                self._note(failure, tries, time.monotonic() - started)
                if tries > self._retries or self._in_outage():
                    raise self._given_up(failure, tries) from None
                self._stopped.wait(self._pause_seconds(failure, tries))
            else:
                with self._lock:
                    self._strikes = 0
                return result

    def _in_outage(self) -> bool:
        return self._strikes >= STRIKES_FOR_AN_OUTAGE

    def _check_worth_trying(self) -> None:
        if self._reason is not None:
            # A copy, since threads would overwrite each other's traceback on a shared exception.
            raise type(self._reason)(*self._reason.args)
        if self._in_outage() and time.monotonic() < self._next_probe:
            raise ModelError(
                f"{self._model}: not asked, as its server has stopped answering. "
                "Resume the run when it is back."
            )

    def _note(self, failure: Transient, tries: int, took_seconds: float) -> None:
        with self._lock:
            if failure.rate_limit and failure.wait_seconds is not None:
                self._strikes = 0  # A server that says when to come back is not down.
            elif isinstance(failure, TimedOut):
                # In an outage every request probes once, unless a probe costs a whole timeout.
                self._strikes += 1
                self._next_probe = time.monotonic() + took_seconds
            elif tries > self._retries:
                self._strikes += 1

    def _pause_seconds(self, failure: Transient, tries: int) -> float:
        asked = failure.wait_seconds
        if asked is None:
            backoff = self._first_backoff_seconds * 2.0 ** min(tries - 1, 16)
            return min(backoff, LONGEST_BACKOFF_SECONDS) * random.uniform(0.7, 1)
        if asked > LONGEST_WAIT_SECONDS:
            raise StopRun(
                f"{self._model}: the provider asks for a wait of {asked / 60:.0f} minutes "
                f"({failure}). Resume the run after that."
            )
        # Threads that were all told the same wait should not all come back together.
        return asked + random.uniform(0, min(asked / 4, 2))

    def _given_up(self, failure: Transient, tries: int) -> ModelError:
        fix = (
            "Lower --concurrency and resume the run."
            if failure.rate_limit
            else "Check the server and its address, then resume the run."
        )
        count = "1 try" if tries == 1 else f"{tries} tries"
        return ModelError(f"{self._model}: no reply after {count} ({failure}). {fix}")
