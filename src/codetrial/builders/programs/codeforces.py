"""Adds ratings, tags and dates from Codeforces' public API, which has no statements or tests."""

import re
import time
from collections.abc import Callable
from typing import Any, Generic, TypeVar

import httpx2
import msgspec
from msgspec.structs import replace

from codetrial.builders.base import day_of
from codetrial.builders.programs.contests import Contest
from codetrial.core.errors import InputError
from codetrial.models.addresses import check_url, is_on_this_machine

T = TypeVar("T")
PAUSE_SECONDS = 2.0
"""The API's documentation allows one request in this time."""
_TRIES, _TIMEOUT_SECONDS = 3, 60
_IN_URL = re.compile(r"codeforces\.\w+/(?:problemset/problem|contest)/(\d+)/(?:problem/)?(\w+)")
_IN_ID = re.compile(r"(?i)(?:.*/|(?:cf|codeforces)\W?_?)?(\d+)[/_ -]?([a-z]\d?)(?:[\W_].*)?")


class _Problem(msgspec.Struct, rename="camel"):
    index: str
    contest_id: int = 0
    rating: int | None = None
    tags: tuple[str, ...] = ()


class _Problems(msgspec.Struct):
    problems: list[_Problem]


class _Round(msgspec.Struct, rename="camel"):
    id: int
    start_time_seconds: int | None = None


class _Response(msgspec.Struct, Generic[T]):
    status: str
    comment: str = ""
    result: T | None = None


class Catalogue:
    """Two requests give all of it, however many problems there are to join."""

    def __init__(self, address: str, sleep: Callable[[float], None] = time.sleep) -> None:
        check_url(address, "--codeforces")
        self._address, self._sleep, self._asked = address.rstrip("/"), sleep, False
        listed: _Problems = self._get("problemset.problems", _Response[_Problems])
        rounds: list[_Round] = self._get("contest.list", _Response[list[_Round]])
        self._problems = {(each.contest_id, each.index): each for each in listed.problems}
        self._starts = {each.id: each.start_time_seconds for each in rounds}

    def join(self, contest: Contest) -> Contest:
        """What the problem says of itself is kept."""
        # An id such as 12A may be another judge's, where the address says so.
        found = _IN_URL.search(contest.url) if contest.url else _IN_ID.fullmatch(contest.id)
        if not found:
            return contest
        start = self._starts.get(int(found[1]))
        # A problem that two divisions share is listed under only one, but both rounds are.
        problem = self._problems.get((int(found[1]), found[2].upper()), _Problem(index=""))
        return replace(
            contest,
            date=contest.date or (day_of(start) if start else None),
            rating=contest.rating or problem.rating,
            tags=contest.tags or problem.tags,
        )

    def _get(self, method: str, shape: Any) -> Any:
        for _ in range(_TRIES):
            if self._asked:
                self._sleep(PAUSE_SECONDS)
            self._asked = True
            try:
                response = self._request(method)
                answer = msgspec.json.decode(response.content, type=shape)
            except httpx2.HTTPError as error:
                cause = str(error) or type(error).__name__
            except (msgspec.DecodeError, UnicodeError):
                cause = f"status {response.status_code}, and not the API's JSON"
            else:
                if answer.status == "OK" and answer.result is not None:
                    return answer.result
                cause = answer.comment[:200]
        raise InputError(
            f"{self._address}/{method} failed: {cause}. Try later, or leave out --codeforces."
        )

    def _request(self, method: str) -> httpx2.Response:
        url = f"{self._address}/{method}?lang=en"
        return httpx2.get(url, timeout=_TIMEOUT_SECONDS, trust_env=not is_on_this_machine(url))
