"""Reads a run's attempts with their grades. At each position, the newest attempt counts."""

from collections import Counter
from collections.abc import Iterator

import msgspec

from codetrial.core.attempts import Attempt, Grade, Outcome
from codetrial.core.plans import Run
from codetrial.core.records import encode
from codetrial.store.contents import Contents

PAGE = 2000
_decode_attempt = msgspec.json.Decoder(Attempt).decode

_ATTEMPTS = """
    SELECT max(id), position, body FROM attempts WHERE run = ?1 AND position > ?2
        AND (?4 IS NULL OR json_extract(CAST(body AS TEXT), '$.task') = ?4)
    GROUP BY position ORDER BY position LIMIT ?3"""
_ATTEMPT = "SELECT id, body FROM attempts WHERE run = ? AND position = ? ORDER BY id DESC LIMIT 1"
_GRADES = """
    SELECT attempt, grader, grade FROM grades WHERE attempt IN (SELECT value FROM json_each(?))
    ORDER BY id"""
_VERDICT_COUNTS = """
    SELECT json_extract(CAST(body AS TEXT), '$.status'), count FROM contents JOIN (
        SELECT grade, count(*) AS count FROM (
            SELECT max(grades.id), grade FROM attempts JOIN grades ON attempt = attempts.id
            WHERE run = ? AND grader = 'tests' GROUP BY position)
        GROUP BY grade) ON hash = grade"""


class Outcomes:
    def __init__(self, contents: Contents) -> None:
        self._contents, self._database = contents, contents.database

    def __call__(self, run: Run, task: int | None = None) -> Iterator[tuple[int, Outcome]]:
        """In order of position, each with its attempt's number, a page in memory at a time.

        `task` takes only the attempts at that place in their suite.
        """
        after = -1
        while rows := self._database.query(_ATTEMPTS, run.id, after, PAGE, task):
            grades = self.grades_of([row[0] for row in rows])
            for number, _, body in rows:
                yield number, self.decode(run, body, grades.get(number, {}))
            after = rows[-1][1]

    def at(self, run: Run, position: int) -> Outcome | None:
        if not 0 <= position < 1 << 62:
            return None
        for number, body in self._database.query(_ATTEMPT, run.id, position):
            return self.decode(run, body, self.grades_of([number]).get(number, {}))
        return None

    def count_statuses(self, run: str) -> Counter[str | None]:
        counts: Counter[str | None] = Counter()
        for status, count in self._database.query(_VERDICT_COUNTS, run):
            counts[status] += count
        return counts

    def decode(self, run: Run, body: bytes | str, grades: dict[str, Grade]) -> Outcome:
        """`body` is an attempt as it is stored."""
        try:
            attempt = _decode_attempt(body)
            task_id = run.plan.suites[attempt.suite].tasks[attempt.task].id
        except (msgspec.DecodeError, UnicodeError, IndexError):
            raise self._database.damaged(run.id) from None
        return Outcome(attempt=attempt, task_id=task_id, grades=grades)

    def grades_of(self, attempts: list[int]) -> dict[int, dict[str, Grade]]:
        rows = self._database.query(_GRADES, encode(attempts).decode())
        known = self._contents.get_several((row[2] for row in rows), Grade)
        grades: dict[int, dict[str, Grade]] = {}
        for number, grader, name in rows:
            grades.setdefault(number, {})[grader] = known[name]
        return grades
