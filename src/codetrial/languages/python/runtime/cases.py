"""The examiner for calls whose results must match a reference's."""

from __future__ import annotations

import contextlib
import functools
import marshal
import os
from typing import Any

from . import fingerprints
from .batches import function_from
from .examining import Examiner, Outcome, describe_error, is_as_new, mark_used, report
from .key import reference_function
from .link import codec
from .link.calls import show, show_call, show_difference
from .link.link import LinkClosed
from .matching import matches

__all__ = ["is_as_new", "main"]
_FIRST_BATCH, _LARGEST_BATCH = 16, 1024
_PIPE_BYTES = 1 << 16


def main(payload: bytes, private: str) -> bytes:
    pipe, far = os.pipe()
    os.set_blocking(pipe, False)
    try:
        return report(lambda: _Cases((pipe, far), *marshal.loads(payload)).examine())
    finally:
        os.close(pipe)
        os.close(far)


class _Cases:
    def __init__(
        self,
        pipe: tuple[int, int],
        check: dict[str, Any],
        inputs: bytes,
        key: bytes,
        seconds: float,
        start: int,
        stop: int,
        thorough: bool,
    ) -> None:
        """Where it is `thorough`, the examination goes on past a failure."""
        self._check = check
        self._inputs = functools.cache(lambda: marshal.loads(inputs))
        self._expected, took, self._given = marshal.loads(key)
        factor = check["reference_factor"]
        self._limits = [max(seconds, factor * each) for each in took[:stop]]
        self._thorough = thorough
        self._next = start
        self._failed: list[int] = []
        self._first_failure: Outcome | None = None
        self._reference = functools.cache(lambda: reference_function(check))
        compare = functools.partial(matches, tolerance=check["tolerance"])
        self._accept = function_from(check["accept"], "accept", matches=compare) or (
            lambda _, actual, expected: compare(actual, expected)
        )
        self._pipe = pipe[0]
        self._examiner = Examiner(pipe=pipe[1])

    def examine(self) -> None:
        function = self._examiner.load([self._check["function"]])[self._check["function"]]
        size = 1 if self._thorough else _FIRST_BATCH
        while self._next < len(self._limits):
            self._batch(function, size)
            size = 1 if self._thorough else min(2 * size, _LARGEST_BATCH)
        if self._first_failure:
            raise self._first_failure

    def _batch(self, function: Any, size: int) -> None:
        start, error = self._next, None
        limits = self._limits[start : start + size]
        stream = bytearray()

        def take(*, in_full: bool) -> None:
            """A large result can be asked for only once the batch is over."""
            with contextlib.suppress(BlockingIOError):
                stream.extend(os.read(self._pipe, _PIPE_BYTES - len(stream)))
            for fingerprint in fingerprints.split(bytes(stream))[self._next - start : len(limits)]:
                if fingerprint != self._expected[self._next] or fingerprint == fingerprints.NONE:
                    if not in_full and not fingerprints.holds_value(fingerprint):
                        return
                    self._compare(self._next, fingerprint)
                self._next += 1

        request = ("batch", function, self._check["observe"], start, limits)
        try:
            # So that a slow call is not waited for where an earlier one has already failed.
            self._examiner.link.request(*request, meanwhile=lambda: take(in_full=False))
        except BaseException as raised:
            if raised is self._first_failure:
                raise
            error = raised
        take(in_full=True)
        if error is None and self._next == start:
            raise LinkClosed
        if error is not None:
            index = min(self._next, len(self._limits) - 1)
            self._fail(index, self._examiner.failure(self._call(index), error))
            self._next += 1

    def _compare(self, index: int, fingerprint: bytes) -> None:
        link = self._examiner.link
        if link.broken and not fingerprints.holds_value(fingerprint):
            return  # The call that ended the process is reported instead.
        expected = self._expected_value(index)
        actual = None
        try:
            if fingerprints.holds_value(fingerprint):
                actual = fingerprints.value_of(fingerprint)
            else:
                actual = link.request("result", index)
            arguments = marshal.loads(self._inputs()[index])
            if self._accept(arguments, actual, expected):
                return
            problem = show_difference(actual, expected)
        except (LinkClosed, MemoryError) as error:
            self._fail(index, self._examiner.failure(self._call(index), error))
            return
        except BaseException as error:
            problem = (
                f"returned {show(actual)}, expected {show(expected)} ({describe_error(error)})"
            )
        self._fail(index, Outcome("fail", f"{self._call(index)} {problem}"))

    def _expected_value(self, index: int) -> Any:
        """Only a small value is kept in the key. A large one costs less to work out again."""
        if fingerprints.holds_value(self._expected[index]):
            return fingerprints.value_of(self._expected[index])
        if self._given and self._given[index]:
            return codec.read_data(self._given[index])
        mark_used()
        return self._reference()(*marshal.loads(self._inputs()[index]))

    def _call(self, index: int) -> str:
        return show_call(self._check["function"], marshal.loads(self._inputs()[index]))

    def _fail(self, index: int, outcome: Outcome) -> None:
        self._failed.append(index)
        over = self._examiner.link.broken or not self._thorough
        if over or self._first_failure is None:
            self._first_failure = outcome
        self._first_failure.fields["failed"] = self._failed
        if over:
            raise outcome
