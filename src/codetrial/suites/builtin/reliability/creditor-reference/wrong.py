# Does not pad a check below 10 to two digits.
import re


def _clean(payload: str) -> str:
    payload = payload.replace(" ", "")
    if not re.fullmatch(r"[A-Za-z0-9]{1,21}", payload):
        raise ValueError("the payload must be 1 to 21 ASCII letters or digits")
    return payload.upper()


def _prefix(payload: str) -> str:
    number = int("".join(str(int(char, 36)) for char in payload + "RF00"))
    return f"RF{98 - number % 97}"


def make_reference(payload: str) -> str:
    payload = _clean(payload)
    return " ".join(re.findall(r".{1,4}", _prefix(payload) + payload))


def read_reference(text: str) -> str:
    text = text.replace(" ", "")
    payload = _clean(text[4:])
    if text[:4].upper() != _prefix(payload):
        raise ValueError("wrong prefix or check digits")
    return payload
