# Compares pre-release tags as plain strings.
import re

_TERM = re.compile(r" *([!<>=~^]*) *(\S+) *")


def _parse(text: str) -> tuple[list[int], str]:
    numbers, _, tag = text.partition("-")
    return [int(number) for number in numbers.split(".")], tag


def _key(numbers: list[int], tag: str) -> tuple[object, ...]:
    parts = tag.split(".")
    return numbers, not tag, parts


def _holds(version: str, operator: str, target: str) -> bool:
    numbers, tag = _parse(version)
    given, given_tag = _parse(target)
    key, floor = _key(numbers, tag), _key(given, given_tag)
    inside = key == floor if len(given) == 3 else numbers[: len(given)] == given
    if operator in ("~", "^"):
        significant = next((i + 1 for i, number in enumerate(given) if number), len(given))
        fixed = given[: 2 if operator == "~" else significant]
        return (inside or key > floor) and numbers[: len(fixed)] == fixed
    if inside:
        return operator in ("", "=", ">=", "<=")
    return operator in (("!=", ">", ">=") if key > floor else ("!=", "<", "<="))


def satisfies(version: str, constraint: str) -> bool:
    numbers, tag = _parse(version)
    for alternative in constraint.split("||"):
        terms = [term for text in alternative.split(",") for term in _TERM.findall(text)]
        targets = [_parse(target) for operator, target in terms if operator != "!="]
        admitted = not tag or any(given == numbers and given_tag for given, given_tag in targets)
        if admitted and all(_holds(version, operator, target) for operator, target in terms):
            return True
    return False
