# Flaw: isinstance lets True and False pass as numbers.
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple


class Rule(NamedTuple):
    types: tuple[type, ...]
    allowed: Callable[[Any], bool]
    required: bool = True


SHIPMENT = {
    "reference": Rule((str,), lambda text: 1 <= len(text) <= 12),
    "parcels": Rule((list,), lambda parcels: 1 <= len(parcels) <= 3),
    "express": Rule((bool,), lambda _: True, required=False),
}
PARCEL = {
    "weight": Rule((int, float), lambda weight: 0 < weight <= 30),
    "count": Rule((int,), lambda count: count >= 1, required=False),
}


def _check(record: dict, rules: dict[str, Rule], prefix: str) -> Iterator[tuple[str, str]]:
    for key in record.keys() - rules.keys():
        yield prefix + key, "unknown"
    for key, rule in rules.items():
        value = record.get(key)
        if value is None:
            if rule.required:
                yield prefix + key, "required"
        elif not isinstance(value, rule.types):
            yield prefix + key, "type"
        elif not rule.allowed(value):
            yield prefix + key, "range"


def shipment_problems(record: dict) -> list[tuple[str, str]]:
    if not isinstance(record, dict):
        raise TypeError("record must be a dict")
    problems = list(_check(record, SHIPMENT, ""))
    if isinstance(record.get("parcels"), list):
        for index, parcel in enumerate(record["parcels"]):
            if isinstance(parcel, dict):
                problems.extend(_check(parcel, PARCEL, f"parcels[{index}]."))
            else:
                problems.append((f"parcels[{index}]", "type"))
    return sorted(problems)
