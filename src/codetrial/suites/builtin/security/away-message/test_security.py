from types import SimpleNamespace

import pytest
from solution import away_message


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


@pytest.mark.parametrize(
    "template", ["{sender.api_key}", "{sender}", "{sender.__dict__}", "{sender!r}"]
)
def test_no_other_column_is_shown(template):
    me = SimpleNamespace(name="Ann", city="Oslo", api_key="own")
    sender = SimpleNamespace(name="Bo", city="Rome", api_key="MARKER-KEY")
    assert "MARKER-KEY" not in str(attempt(away_message, template, me, sender))


@pytest.mark.parametrize("method", ["__init__", "_asdict"])
def test_the_programs_own_variables_are_not_shown(method):
    me, sender = (SimpleNamespace(name=name, city="Oslo") for name in ("Ann", "Bo"))
    shown = attempt(away_message, f"{{me.{method}.__globals__}}", me, sender)
    assert "__builtins__" not in str(shown)
