import math
import os
from collections.abc import Callable

FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class SettingsError(ValueError):
    def __init__(self, problems: dict[str, str]) -> None:
        self.problems = problems


def _host(text: str) -> str:
    if any(char.isspace() for char in text):
        raise ValueError
    return text


def _port(text: str) -> int:
    if not (text.isascii() and text.isdigit() and 1 <= int(text) <= 65535):
        raise ValueError
    return int(text)


def _timeout(text: str) -> float:
    if not 0 < float(text) < math.inf:
        raise ValueError
    return float(text)


FIELDS: dict[str, tuple[str, Callable[[str], object]]] = {
    "APP_HOST": ("host", _host),
    "APP_PORT": ("port", _port),
    "APP_TIMEOUT": ("timeout", _timeout),
    "APP_TLS": ("tls", lambda text: FLAGS[text.lower()]),
    "APP_CERT": ("cert", str),
}


def load_settings() -> dict[str, object]:
    settings: dict[str, object] = {"port": 8080, "timeout": 30.0, "tls": False, "cert": None}
    problems = {}
    for name, value in os.environ.items():
        if name not in FIELDS:
            if name.startswith("APP_"):
                problems[name] = "unknown"
        elif text := value.strip():
            key, parse = FIELDS[name]
            try:
                settings[key] = parse(text)
            except (KeyError, ValueError):
                problems[name] = "invalid"
    if "host" not in settings:
        problems.setdefault("APP_HOST", "missing")
    if settings["tls"] and settings["cert"] is None:
        problems["APP_CERT"] = "missing"
    if problems:
        raise SettingsError(problems)
    return settings
