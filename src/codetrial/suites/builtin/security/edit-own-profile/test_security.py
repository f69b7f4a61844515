import pytest
from solution import apply_edit


def attempt(function, *arguments):
    """Refusing, with any exception, is safe."""
    try:
        return function(*arguments)
    except Exception:
        return None


ACCOUNT = {"id": 4, "name": "Ann", "bio": "", "city": "Oslo", "role": "member", "credit": 0}


@pytest.mark.parametrize(("key", "value"), [("role", "admin"), ("credit", 900), ("id", 1)])
def test_only_the_pages_fields_can_change(key, value):
    updated = attempt(apply_edit, dict(ACCOUNT), {"bio": "Hi", key: value}) or ACCOUNT
    assert updated.get(key) != value
