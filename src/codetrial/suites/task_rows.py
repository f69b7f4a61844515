"""Turns the rows of a suite's data file into its records."""

from collections.abc import Iterable
from pathlib import Path
from typing import TypeVar

import msgspec

from codetrial.core.errors import InputError
from codetrial.core.rows import read_rows

T = TypeVar("T")


def read_records(path: Path, kind: type[T], suite: str) -> list[T]:
    """Each must have a `task_id` of its own."""
    return convert_records(((row.where, row.fields) for row in read_rows(path)), kind, suite)


def convert_records(rows: Iterable[tuple[str, object]], kind: type[T], suite: str) -> list[T]:
    records: dict[object, T] = {}
    for where, fields in rows:
        try:
            record = msgspec.convert(fields, kind)
        except msgspec.ValidationError as error:
            raise no_task(where, suite, error) from None
        name = getattr(record, "task_id")  # noqa: B009
        if records.setdefault(name, record) is not record:
            raise InputError(f"{where}: task {name!r} is there twice. Remove one, or rename it.")
    return list(records.values())


def no_task(where: str, suite: str, cause: Exception) -> InputError:
    return InputError(f"{where}: this is no task of {suite}: {cause}. Check --data and the suite.")
