import re

TERM = re.compile(r'(-)?(?:([a-z]+):)?(?:"((?:\\.|[^"\\])*)"|([^ "]+))')


def parse_query(text: str) -> list[tuple[bool, str | None, str]]:
    terms = []
    for match in TERM.finditer(text):
        minus, field, quoted, bare = match.groups()
        value = bare or re.sub(r'\\(["\\])', r"\1", quoted)
        terms.append((bool(minus), field, value))
    return terms
