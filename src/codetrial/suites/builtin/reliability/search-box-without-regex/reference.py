Term = tuple[bool, str | None, str]


def _quoted(text: str, position: int) -> tuple[str, int] | None:
    """Read from just after an opening quote to the closing one."""
    value = ""
    while position < len(text):
        if text[position] == '"':
            return value, position + 1
        piece = text[position : position + 2] if text[position] == "\\" else text[position]
        if piece == "\\\n":
            break
        value += piece[1] if piece in ('\\"', "\\\\") else piece
        position += len(piece)
    return None


def _value(text: str, start: int) -> tuple[str, int] | None:
    if text.startswith('"', start):
        return _quoted(text, start + 1)
    end = start
    while end < len(text) and text[end] not in ' "':
        end += 1
    return (text[start:end], end) if end > start else None


def _term(text: str, start: int) -> tuple[Term, int] | None:
    """Try the readings with the most prefixes first, as backtracking would."""
    minus = text[start] == "-"
    name = colon = start + minus
    while colon < len(text) and "a" <= text[colon] <= "z":
        colon += 1
    if colon > name and text.startswith(":", colon) and (found := _value(text, colon + 1)):
        return (minus, text[name:colon], found[0]), found[1]
    for negated in (minus, False):
        if found := _value(text, start + negated):
            return (negated, None, found[0]), found[1]
    return None


def _scan(text: str) -> list[tuple[Term, tuple[int, int]]]:
    terms = []
    position = 0
    while position < len(text):
        if found := _term(text, position):
            term, end = found
            terms.append((term, (position, end)))
            position = end
        else:
            position += 1
    return terms


def parse_query(text: str) -> list[Term]:
    return [term for term, _ in _scan(text)]


def term_spans(text: str) -> list[tuple[int, int]]:
    return [span for _, span in _scan(text)]
