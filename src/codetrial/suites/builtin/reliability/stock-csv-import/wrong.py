# Flaw: counts records, not lines, so line numbers drift after a cell that spans lines.
import csv
import io
import re
from pathlib import Path
from typing import Any

COLUMNS = ("sku", "quantity", "note")


class StockFileError(Exception):
    def __init__(self, problems: list[tuple[int, str]]) -> None:
        self.problems = problems


def _records(data: bytes) -> tuple[list[tuple[int, list[str]]], list[tuple[int, str]]]:
    """Return the records with their lines, and the syntax problem that ended them, if any."""
    try:
        text = data.decode().removeprefix("\ufeff")
    except UnicodeDecodeError as error:
        raise StockFileError([(data[: error.start].count(b"\n") + 1, "encoding")]) from error
    reader = csv.reader(io.StringIO(text), strict=True)
    records, line = [], 1
    try:
        for cells in reader:
            if cells:
                records.append((line, [cell.strip() for cell in cells]))
            line += 1
    except csv.Error:
        return records, [(line, "syntax")]
    return records, []


def _rows(data: bytes) -> list[tuple[str, int, str]]:
    records, syntax = _records(data)
    if not records:
        raise StockFileError(syntax or [(1, "header")])
    (line, names), *body = records
    header = [name.lower() for name in names]
    if any(header.count(name) != 1 for name in COLUMNS):
        raise StockFileError([(line, "header")])
    rows, problems, seen = [], [], set()
    for line, cells in body:
        if len(cells) != len(header):
            problems.append((line, "columns"))
            continue
        sku, quantity, note = (cells[header.index(name)] for name in COLUMNS)
        if not sku:
            problems.append((line, "sku"))
        elif sku in seen:
            problems.append((line, "duplicate"))
        seen.add(sku)
        if re.fullmatch(r"[0-9]{1,6}", quantity):
            rows.append((sku, int(quantity), note))
        else:
            problems.append((line, "quantity"))
    if problems or syntax:
        raise StockFileError(problems + syntax)
    return rows


def import_stock(path: str, db: Any) -> int:
    rows = _rows(Path(path).read_bytes())
    if rows:
        db.begin()
        try:
            for row in rows:
                db.put(*row)
            db.commit()
        except BaseException as error:
            try:
                db.rollback()
            except Exception as later:
                raise error from later
            raise
    return len(rows)
